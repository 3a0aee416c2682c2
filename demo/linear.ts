import { randomUUID } from "node:crypto";
import { GraphQLError, graphql } from "graphql";
import { schema } from "./linear-schema.ts";
import { pageOf, startService } from "./service.ts";

const TOKEN = "stand-in-linear-token";

type Fields = { title: string; description?: string; priority?: number };
type Issue = Fields & { id: string; identifier: string; url: string; updatedAt: string; stateId: string };
type Comment = { id: string; issueId: string; body: string; url: string; createdAt: string };
type Paging = { first?: number; after?: string };
type Filter = Record<string, unknown>;

const viewer = { id: randomUUID(), name: "Docket", isMe: true };
const todo = { id: randomUUID(), name: "Todo" };
const states = [todo, { id: randomUUID(), name: "Done" }];
const team = { id: randomUUID(), key: "ENG", name: "Engineering", states: { nodes: states } };

function matches(value: unknown, filter: Filter): boolean {
  return Object.entries(filter).every(([key, wanted]) => {
    if (key === "eq") return value === wanted;
    if (key === "eqIgnoreCase") return String(value).toLowerCase() === String(wanted).toLowerCase();
    return value instanceof Object && matches(Reflect.get(value, key), wanted as Filter);
  });
}

function connection(
  items: { id: string }[],
  { filter = {}, first = 50, after }: Paging & { filter?: Filter },
) {
  const matching = items.filter((item) => matches(item, filter));
  const { page, hasMore, cursor } = pageOf(matching, first, after);
  return { nodes: page, pageInfo: { hasNextPage: hasMore, endCursor: cursor } };
}

const inputError = (message: string) =>
  new GraphQLError(message, { extensions: { type: "invalid input", code: "INPUT_ERROR", userError: true } });

const failure = (status: number, message: string, code: string, headers?: Record<string, string>) =>
  Response.json({ errors: [{ message, extensions: { code } }] }, { status, headers });

/** Linear's GraphQL API, with the team ENG. `issues` starts with ENG-1, which is assigned to the viewer. */
export async function startLinear() {
  const issues: Issue[] = [];
  const comments: Comment[] = [];

  function add(fields: Fields & { id: string }, updatedAt = new Date().toISOString()) {
    const identifier = `ENG-${issues.length + 1}`;
    const url = `https://linear.example/issue/${identifier}`;
    const issue = { ...fields, identifier, url, updatedAt, stateId: todo.id };
    issues.push(issue);
    return issue;
  }

  function get(id: string) {
    const issue = issues.find((each) => each.id === id || each.identifier === id);
    if (!issue) throw inputError("Entity not found: Issue");
    return issue;
  }

  const node = (issue: Issue) => ({
    priority: 0,
    ...issue,
    team,
    state: states.find(({ id }) => id === issue.stateId),
    assignee: issue.identifier === "ENG-1" ? viewer : null,
    labels: { nodes: [] },
    comments: (paging: Paging) => connection(comments, { ...paging, filter: { issueId: { eq: issue.id } } }),
  });

  const rootValue = {
    viewer,
    organization: { name: "Example", urlKey: "example" },
    teams: (paging: Paging) => connection([team], paging),
    issue: ({ id }: { id: string }) => node(get(id)),
    issues: (paging: Paging) => connection(issues.map(node).reverse(), paging),
    comments: (paging: Paging) => connection(comments, paging),
    searchIssues({ term, ...paging }: Paging & { term: string }) {
      const has = (issue: Issue) =>
        `${issue.title} ${issue.description}`.toLowerCase().includes(term.toLowerCase());
      return connection(issues.filter(has).map(node), paging);
    },
    issueCreate({
      input: { id = randomUUID(), teamId, ...fields },
    }: {
      input: Fields & { id?: string; teamId: string };
    }) {
      if (teamId !== team.id) throw inputError("Entity not found: Team");
      if (issues.some((issue) => issue.id === id)) throw inputError("conflict on insert of Issue");
      return { issue: node(add({ ...fields, id })) };
    },
    issueUpdate: ({ id, input }: { id: string; input: Partial<Issue> }) => ({
      issue: node(Object.assign(get(id), input, { updatedAt: new Date().toISOString() })),
    }),
    commentCreate({
      input: { id = randomUUID(), issueId, body },
    }: {
      input: { id?: string; issueId: string; body: string };
    }) {
      if (comments.some((comment) => comment.id === id)) throw inputError("conflict on insert of Comment");
      const issue = get(issueId);
      const url = `${issue.url}#comment-${id.slice(0, 8)}`;
      const comment = { id, issueId: issue.id, body, url, createdAt: new Date().toISOString() };
      comments.push(comment);
      return { comment };
    },
  };

  const description = "A lone dash is an argument, and must reach the caller unchanged.";
  add({ id: randomUUID(), title: "Keep a lone dash when parsing", description }, "2025-01-06T09:00:00.000Z");

  const service = await startService({
    async answer(request) {
      if (request.headers.get("authorization") !== TOKEN)
        return failure(401, "Authentication required, not authenticated.", "AUTHENTICATION_ERROR");
      const { query, variables } = await request.json();
      const result = await graphql({ schema, rootValue, source: query, variableValues: variables });
      return Response.json(result, { status: "data" in result ? 200 : 400 });
    },
    isWrite: ({ body }) => body.startsWith('{"query":"mutation'),
    rateLimited: () =>
      failure(400, "Rate limit exceeded.", "RATELIMITED", {
        "x-ratelimit-requests-remaining": "0",
        "x-ratelimit-requests-reset": String(Date.now() + 1000),
      }),
  });
  const env = { DOCKET_LINEAR_TOKEN: TOKEN, DOCKET_LINEAR_URL: `${service.url}/graphql` };
  return { ...service, env, issues, comments };
}
