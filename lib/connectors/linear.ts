import { z } from "zod";
import { type Access, type Descriptor, read } from "./descriptor.ts";
import { graphql } from "./linear-api.ts";
import { refuseQuery } from "./linear-guard.ts";
import { comment, createIssue, issueKey, teamKey, updateIssue } from "./linear-writes.ts";

const SUMMARY = "identifier title url priority updatedAt state { name } assignee { name } team { key }";
const PAGE_INFO = "pageInfo { hasNextPage endCursor }";
const PAGE_VARIABLES = "$first: Int = 25, $after: String";
const PAGE = "first: $first, after: $after";

const page = {
  first: z.int().min(1).max(50).optional(),
  after: z.string().optional().describe("The last page's endCursor"),
};
const filters = { team: teamKey.optional(), state: z.string().optional(), ...page };

function listIssues(access: Access, input: z.output<z.ZodObject<typeof filters>>, more: object = {}) {
  const { team, state, ...paging } = input;
  const filter = {
    ...more,
    ...(team && { team: { key: { eqIgnoreCase: team } } }),
    ...(state && { state: { name: { eqIgnoreCase: state } } }),
  };
  return graphql(
    access,
    `query ($filter: IssueFilter, ${PAGE_VARIABLES}) {
      issues(filter: $filter, orderBy: updatedAt, ${PAGE}) { ${PAGE_INFO} nodes { ${SUMMARY} } }
    }`,
    { filter, ...paging },
  );
}

const whoAmI = (access: Access) => graphql(access, "{ viewer { id name } organization { name urlKey } }");

const query = z.string().superRefine((document, context) => {
  const refusal = refuseQuery(document);
  if (refusal) context.addIssue(refusal);
});

export const linear: Descriptor = {
  name: "linear",
  title: "Linear",
  url: "https://api.linear.app/graphql",
  hint: "Create an API key in Linear's settings, under Security & access.",
  probe: async (access) =>
    z.object({ viewer: z.object({ name: z.string() }) }).parse(await whoAmI(access)).viewer.name,
  operations: {
    whoami: read("The account and workspace in use.", {}, whoAmI),
    my_issues: read("Issues assigned to that account.", filters, (access, input) =>
      listIssues(access, input, { assignee: { isMe: { eq: true } } }),
    ),
    list_issues: read("Issues, the latest change first.", filters, listIssues),
    view_issue: read("One issue, with a page of its comments.", { id: issueKey, ...page }, (access, input) =>
      graphql(
        access,
        `query ($id: String!, ${PAGE_VARIABLES}) {
          issue(id: $id) {
            ${SUMMARY} description labels { nodes { name } }
            comments(${PAGE}) { ${PAGE_INFO} nodes { body createdAt user { name } } }
          }
        }`,
        input,
      ),
    ),
    search_issues: read("Issues that match a text.", { term: z.string().min(1), ...page }, (access, input) =>
      graphql(
        access,
        `query ($term: String!, ${PAGE_VARIABLES}) {
          searchIssues(term: $term, ${PAGE}) { ${PAGE_INFO} nodes { ${SUMMARY} } }
        }`,
        input,
      ),
    ),
    teams: read("Teams, with their keys and states.", page, (access, input) =>
      graphql(
        access,
        `query (${PAGE_VARIABLES}) { teams(${PAGE}) { ${PAGE_INFO} nodes { key name states { nodes { name } } } } }`,
        input,
      ),
    ),
    query: read(
      "One GraphQL query. Mutations, subscriptions and fields that could hold a secret are refused.",
      { query, variables: z.record(z.string(), z.unknown()).optional() },
      (access, input) => graphql(access, input.query, input.variables),
    ),
    create_issue: createIssue,
    update_issue: updateIssue,
    comment,
  },
};
