/** The part of GitHub's GraphQL API that lists a repository's issues. */
import { buildSchema, GraphQLError, graphql } from "graphql";
import { Hono } from "hono";
import { z } from "zod";
import { findRenamed, findRepo, issuesOf, stateOf } from "#demo/github/records.ts";
import { Refusal } from "#demo/github/refusal.ts";
import type { Account, Issue, IssueEvent, Repo } from "#demo/github/state.ts";
import { authenticate, canSee, requireRead } from "./access.ts";
import { input, type SiteEnv } from "./http.ts";
import { rateLimit } from "./rate-limit.ts";

const schema = buildSchema(`
  scalar DateTime
  type Query { rateLimit: RateLimit, repository(owner: String!, name: String!): Repository }
  type RateLimit { remaining: Int!, resetAt: DateTime! }
  type Repository { issues(first: Int!, after: String, filterBy: IssueFilters, orderBy: IssueOrder!): Issues! }
  input IssueFilters { since: DateTime }
  input IssueOrder { field: IssueOrderField!, direction: OrderDirection! }
  enum IssueOrderField { UPDATED_AT }
  enum OrderDirection { DESC }
  type Issues { pageInfo: PageInfo!, nodes: [Issue] }
  type PageInfo { hasNextPage: Boolean!, endCursor: String }
  type Issue {
    number: Int!, title: String!, body: String!, createdAt: DateTime!, updatedAt: DateTime!
    state: String!, stateReason: String, author: Actor
    labels(first: Int!): Labels
    timelineItems(last: Int!, itemTypes: [ItemType!]!): Items!
  }
  interface Actor { login: String! }
  type User implements Actor { login: String! }
  type Bot implements Actor { login: String! }
  type Labels { nodes: [Label] }
  type Label { name: String! }
  enum ItemType { LABELED_EVENT, UNLABELED_EVENT, CLOSED_EVENT }
  type Items { nodes: [Item] }
  union Item = LabeledEvent | UnlabeledEvent | ClosedEvent
  type LabeledEvent { actor: Actor, label: Label! }
  type UnlabeledEvent { actor: Actor, label: Label! }
  type ClosedEvent { actor: Actor, closer: Closer }
  union Closer = Commit | PullRequest
  type Commit { url: String! }
  type PullRequest { url: String! }
`);

const request = z.object({ query: z.string(), variables: z.record(z.string(), z.unknown()).optional() });

type Paging = { first: number; after?: string; filterBy?: { since?: string } };

// Unlike in REST, a bot's login has no suffix.
const actorOf = ({ login, type }: Account) => ({ __typename: type, login: login.replace(/\[bot\]$/, "") });

const itemOf = ({ event, actor, detail }: IssueEvent, { closedBy }: Issue) => ({
  ...detail,
  __typename: `${event[0]?.toUpperCase()}${event.slice(1)}Event`,
  actor: actorOf(actor),
  closer: closedBy && { __typename: "PullRequest", url: closedBy },
});

const nodeOf = (issue: Issue) => ({
  ...issue,
  state: stateOf(issue).toUpperCase(),
  stateReason: issue.stateReason?.toUpperCase(),
  author: actorOf(issue.author),
  labels: ({ first }: Paging) => ({ nodes: issue.labels.slice(0, first) }),
  timelineItems: ({ last, itemTypes }: { last: number; itemTypes: string[] }) => ({
    nodes: issue.events
      .filter(({ event }) => itemTypes.includes(`${event.toUpperCase()}_EVENT`))
      .slice(-last)
      .map((event) => itemOf(event, issue)),
  }),
});

/** A cursor is a place in the order, so it outlives changes to the list. */
function pageOf(repo: Repo, { first, after, filterBy }: Paging) {
  if (first > 100) throw new GraphQLError("Requesting that many records exceeds the `first` limit of 100.");
  const rest = issuesOf(repo)
    .filter((issue) => !issue.pull && issue.updatedAt >= (filterBy?.since ?? ""))
    .map((issue) => ({ issue, place: `${issue.updatedAt} ${issue.id}` }))
    .filter(({ place }) => !after || place < after)
    .sort((one, other) => (one.place < other.place ? 1 : -1));
  const page = rest.slice(0, first);
  return {
    pageInfo: { hasNextPage: rest.length > first, endCursor: page.at(-1)?.place },
    nodes: page.map(({ issue }) => nodeOf(issue)),
  };
}

export function graphqlApi(limits: { perHour: number }) {
  const api = new Hono<SiteEnv>();
  api.onError((error) =>
    Response.json({ message: error.message }, { status: error instanceof Refusal ? error.status : 500 }),
  );
  api.use(async (c, next) => {
    c.set("grant", await authenticate(c.var.site, c.req.header("authorization") ?? "none"));
    await next();
  });
  return api.post("/", rateLimit(limits), async (c) => {
    const { site, grant, allowance } = c.var;
    const { query, variables } = await input(c, request);
    const rootValue = {
      rateLimit: allowance,
      repository({ owner, name }: { owner: string; name: string }) {
        const repo = findRepo(site, `${owner}/${name}`) ?? findRenamed(site, `${owner}/${name}`);
        if (!repo || !canSee(grant, repo)) throw new GraphQLError("Could not resolve to a Repository.");
        requireRead({ grant, repo }, "issues");
        return { issues: (paging: Paging) => pageOf(repo, paging) };
      },
    };
    return c.json(await graphql({ schema, rootValue, source: query, variableValues: variables }));
  });
}
