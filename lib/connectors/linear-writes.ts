import { z } from "zod";
import { type Access, mayFollow, write } from "./descriptor.ts";
import { cannotTell, refusal } from "./error.ts";
import { graphql, orExisting } from "./linear-api.ts";

const CLOCK_SLACK_MS = 10_000;

export const teamKey = z.string().regex(/^\w+$/, "Expected a team's key").describe("A key, such as ENG");
export const issueKey = z
  .string()
  .regex(/^[\w-]+$/, "Expected an issue's key")
  .describe("Such as ENG-1");

const title = z.string().min(1).max(255);
const markdown = z.string().describe("Markdown");
const priority = z.int().min(0).max(4).describe("0 none, 1 urgent, 4 low");

const nodes = <Node extends z.ZodType>(node: Node) => z.object({ nodes: z.array(node) });
const issueReceipt = z
  .object({ identifier: z.string(), url: z.string() })
  .transform(({ identifier, url }) => `${identifier} ${url}`);
const commentReceipt = z.object({ url: z.string() }).transform(({ url }) => `Comment ${url}`);

async function findIssue(access: Access, id: string) {
  const document = `query ($id: ID!) {
    issues(filter: { id: { eq: $id } }, includeArchived: true) { nodes { identifier url } }
  }`;
  return z.object({ issues: nodes(issueReceipt) }).parse(await graphql(access, document, { id })).issues
    .nodes[0];
}

async function findComment(access: Access, id: string) {
  const document = `query ($id: ID!) {
    comments(filter: { id: { eq: $id } }, includeArchived: true) { nodes { url } }
  }`;
  const data = await graphql(access, document, { id });
  return z.object({ comments: nodes(commentReceipt) }).parse(data).comments.nodes[0];
}

async function findTeam(access: Access, key: string) {
  const document =
    "query ($key: String!) { teams(filter: { key: { eqIgnoreCase: $key } }) { nodes { id } } }";
  const data = await graphql(access, document, { key });
  const [team] = z.object({ teams: nodes(z.object({ id: z.string() })) }).parse(data).teams.nodes;
  if (!team) throw refusal(`There is no team ${key}. The operation "teams" lists them.`);
  return team.id;
}

const currentIssue = z.object({
  id: z.string(),
  identifier: z.string(),
  url: z.string(),
  updatedAt: z.string(),
  title: z.string(),
  description: z.string().nullable(),
  priority: z.number(),
  state: z.object({ name: z.string() }),
  team: z.object({ states: nodes(z.object({ id: z.string(), name: z.string() })) }),
});

async function readIssue(access: Access, id: string) {
  const document = `query ($id: String!) {
    issue(id: $id) {
      id identifier url updatedAt title description priority state { name }
      team { states(first: 250) { nodes { id name } } }
    }
  }`;
  return z.object({ issue: currentIssue }).parse(await graphql(access, document, { id })).issue;
}

async function saveIssue(access: Access, document: string, variables: Record<string, unknown>) {
  const data = await graphql(access, document, variables);
  return z.object({ saved: z.object({ issue: issueReceipt }) }).parse(data).saved.issue;
}

export const createIssue = write({
  about: "Creates an issue.",
  input: z.strictObject({
    team: teamKey,
    title,
    description: markdown.optional(),
    priority: priority.optional(),
  }),
  async send(access, { team, ...fields }, id) {
    const input = { ...fields, id, teamId: await findTeam(access, team) };
    const document =
      "mutation ($input: IssueCreateInput!) { saved: issueCreate(input: $input) { issue { identifier url } } }";
    return orExisting(saveIssue(access, document, { input }), () => findIssue(access, id));
  },
  look: (access, _input, id) => findIssue(access, id),
});

export const updateIssue = write({
  about: "Replaces the given fields of an issue.",
  input: z
    .strictObject({
      title,
      description: markdown,
      priority,
      state: z.string().min(1).describe("Its exact name"),
    })
    .partial()
    .extend({ id: issueKey })
    .refine((input) => Object.keys(input).length > 1, "Give at least one field to change"),
  async send(access, { id, state, ...fields }) {
    const issue = await readIssue(access, id);
    const states = issue.team.states.nodes;
    const stateId = states.find(({ name }) => name === state)?.id;
    if (state && !stateId)
      throw refusal(
        `There is no state "${state}". Use one of: ${states.map(({ name }) => name).join(", ")}.`,
      );
    const document = `mutation ($id: String!, $input: IssueUpdateInput!) {
      saved: issueUpdate(id: $id, input: $input) { issue { identifier url } }
    }`;
    return saveIssue(access, document, { id: issue.id, input: { ...fields, stateId } });
  },
  async look(access, { id, ...fields }, _id, since) {
    const issue = await readIssue(access, id);
    const now: Record<string, unknown> = {
      ...issue,
      description: issue.description ?? "",
      state: issue.state.name,
    };
    if (Object.entries(fields).every(([field, value]) => now[field] === value))
      return issueReceipt.parse(issue);
    // Sending again could undo what a person did after the first try.
    if (mayFollow(issue.updatedAt, since, CLOCK_SLACK_MS)) throw cannotTell(`${id} has changed since`);
    return undefined;
  },
});

export const comment = write({
  about: "Comments on an issue.",
  input: z.strictObject({ id: issueKey, body: markdown.min(1) }),
  async send(access, { id: key, body }, id) {
    const input = { id, issueId: (await readIssue(access, key)).id, body };
    const document =
      "mutation ($input: CommentCreateInput!) { saved: commentCreate(input: $input) { comment { url } } }";
    const creating = graphql(access, document, { input }).then(
      (data) => z.object({ saved: z.object({ comment: commentReceipt }) }).parse(data).saved.comment,
    );
    return orExisting(creating, () => findComment(access, id));
  },
  look: (access, _input, id) => findComment(access, id),
});
