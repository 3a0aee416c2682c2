/** A repository's issues, by GraphQL: only that says who applied each label, and it has a rate limit of its own. */
import { z } from "zod";
import type { Connect } from "./client.ts";
import { type LabelChange, lastChanges, rejectedLabels } from "./label-changes.ts";

const query = `query ($owner: String!, $repo: String!, $since: DateTime, $cursor: String) {
  rateLimit { remaining resetAt }
  repository(owner: $owner, name: $repo) {
    issues(first: 50, after: $cursor, filterBy: { since: $since }, orderBy: { field: UPDATED_AT, direction: DESC }) {
      pageInfo { hasNextPage endCursor }
      nodes {
        number title body createdAt updatedAt state stateReason
        author { login }
        labels(first: 50) { nodes { name } }
        timelineItems(last: 100, itemTypes: [LABELED_EVENT, UNLABELED_EVENT, CLOSED_EVENT]) {
          nodes {
            __typename
            ... on LabeledEvent { actor { __typename login } label { name } }
            ... on UnlabeledEvent { actor { __typename login } label { name } }
            ... on ClosedEvent { closer { ... on PullRequest { url } ... on Commit { url } } }
          }
        }
      }
    }
  }
}`;

/** What the token may not see comes as null. */
const nodes = <Node>(node: z.ZodType<Node>) =>
  z
    .object({ nodes: z.array(node.nullable()) })
    .transform(({ nodes }) => nodes.filter((each) => each !== null));

const named = z.object({ name: z.string() });

const node = z.object({
  number: z.int(),
  title: z.string(),
  body: z.string(),
  createdAt: z.string(),
  updatedAt: z.string(),
  state: z.string(),
  stateReason: z.string().nullable(),
  author: z.object({ login: z.string() }).nullable(),
  labels: nodes(named),
  timelineItems: nodes(
    z.object({
      __typename: z.string(),
      actor: z.object({ __typename: z.string(), login: z.string() }).nullish(),
      label: named.nullish(),
      closer: z.object({ url: z.string().optional() }).nullish(),
    }),
  ),
});

const answer = z.object({
  // A server may have its rate limit switched off.
  rateLimit: z.object({ remaining: z.number(), resetAt: z.string() }).nullable(),
  repository: z.object({
    issues: z.object({
      pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
      nodes: z.array(node.nullable()),
    }),
  }),
});

export type ReadIssue = ReturnType<typeof issueOf>;

/** One page of those that changed at `since` or later, the latest change first. */
export async function readIssuePage(connect: Connect, from: { since?: string | null; cursor?: string }) {
  const { graphql, at, login } = connect({ issues: "read", pull_requests: "read", contents: "read" });
  const { rateLimit, repository } = answer.parse(await graphql(query, { ...at, ...from }).catch(inPart));
  const { pageInfo, nodes } = repository.issues;
  const self = await login();
  return {
    issues: nodes.flatMap((node) => (node ? issueOf(node, self) : [])),
    cursor: (pageInfo.hasNextPage && pageInfo.endCursor) || undefined,
    rateLimit,
  };
}

/** One closing commit in a repository that the App cannot see must not stop the import. */
function inPart(error: unknown) {
  const data = error instanceof Error && "data" in error ? error.data : undefined;
  if (!answer.safeParse(data).success) throw error;
  return data;
}

function issueOf(
  { labels, timelineItems, author, state, stateReason, ...rest }: z.output<typeof node>,
  self: string,
) {
  const changes = timelineItems.flatMap(({ __typename, actor, label }): LabelChange[] => {
    const isBot = actor?.__typename === "Bot";
    const by = `${actor?.login}${isBot ? "[bot]" : ""}`;
    return label ? [{ name: label.name, isAdded: __typename === "LabeledEvent", by, isBot }] : [];
  });
  const last = lastChanges(changes);
  const names = labels.map(({ name }) => name);
  const closing = timelineItems.findLast(({ __typename }) => __typename === "ClosedEvent");
  const ending = stateReason === "COMPLETED" ? ("completed" as const) : ("closed" as const);
  return {
    ...rest,
    author: author?.login ?? "ghost",
    state: state === "OPEN" ? ("open" as const) : ending,
    fixedBy: (state !== "OPEN" && closing?.closer?.url) || null,
    labels: names.filter((name) => !last.get(name)?.isBot),
    botLabels: names.filter((name) => last.get(name)?.isBot),
    guessed: [
      ...new Set(
        changes.flatMap(({ name, isAdded, by, isBot }) => (isAdded && isBot && by === self ? name : [])),
      ),
    ],
    rejected: rejectedLabels(changes),
  };
}
