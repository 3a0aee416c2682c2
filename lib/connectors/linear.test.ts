import { test as base, expect } from "vitest";
import { startLinear } from "#demo/linear.ts";
import { connect } from "./fixture.ts";

type Linear = Awaited<ReturnType<typeof startLinear>> & ReturnType<typeof connect>;

const test = base.extend<{ linear: Linear }>({
  linear: async ({}, use) => {
    const service = await startLinear();
    await use({ ...service, ...connect("linear", service.env) });
    await service.close();
  },
});

const keys = (list: { nodes: { identifier: string }[] }) => list.nodes.map((node) => node.identifier);

test("the author reads tickets, a page at a time", async ({ linear: { read, write } }) => {
  await write("create_issue", { team: "ENG", title: "Slow start" }).send();
  await write("comment", { id: "ENG-1", body: "Seen in 1.2" }).send();

  expect((await read("whoami")).viewer.name).toBe("Docket");
  expect((await read("teams")).teams.nodes).toMatchObject([{ key: "ENG" }]);
  expect(keys((await read("my_issues")).issues)).toEqual(["ENG-1"]);
  expect(keys((await read("search_issues", { term: "slow" })).searchIssues)).toEqual(["ENG-2"]);
  expect(keys((await read("list_issues", { state: "done" })).issues)).toEqual([]);
  expect((await read("view_issue", { id: "ENG-1" })).issue).toMatchObject({
    description: expect.stringContaining("lone dash"),
    comments: { nodes: [{ body: "Seen in 1.2" }] },
  });

  const { issues } = await read("list_issues", { team: "ENG", first: 1 });
  const next = await read("list_issues", { team: "ENG", after: issues.pageInfo.endCursor });
  expect([keys(issues), keys(next.issues)]).toEqual([["ENG-2"], ["ENG-1"]]);

  const query =
    'query ($id: String!) { issue(id: $id) { ...key } } fragment key on Issue { identifier } # mutation "';
  expect(await read("query", { query, variables: { id: "ENG-2" } })).toEqual({
    issue: { identifier: "ENG-2" },
  });
});

test.for([
  ['mutation { issueDelete(id: "ENG-1") { success } }', "A mutation"],
  ['# query\n,mutation { issueDelete(id: "ENG-1") { success } }', "A mutation"],
  ['query A { viewer { id } } mutation B { issueDelete(id: "ENG-1") { success } }', "A mutation"],
  ["subscription { issueCreated { id } }", "A subscription"],
  ["query A { viewer { id } } query B { viewer { id } }", "exactly one query"],
  ["type Extra { id: ID }", "exactly one query"],
  ["{ viewer { id }", "does not parse"],
  ["{ viewer: pushSubscriptionTest { success } }", 'cannot start at "pushSubscriptionTest"'],
  ["{ rateLimitStatus { identifier } }", 'cannot start at "rateLimitStatus"'],
  ["{ organization { aiProviderConfiguration } }", '"aiProviderConfiguration" could return'],
  ["{ ...all } fragment all on Query { availableUsers { id } }", "not through a fragment"],
  ["{ teams { nodes { webhooks { nodes { url } } } } }", '"webhooks" could return'],
  ["{ viewer { ...more } } fragment more on User { name: inviteHash }", '"inviteHash" could return'],
])("the query %j is refused", ([query, reason], { linear }) => {
  expect(linear.relay.parse("query", { query })).toContain(reason);
});

test.for([
  ["create_issue", { team: "ENG", title: "Slow start", description: "Since 1.2" }, "issues", /^ENG-2 https:/],
  ["comment", { id: "ENG-1", body: "Fixed" }, "comments", /ENG-1#comment/],
] as const)(
  "%s is made once, though its response is lost",
  async ([operation, input, list, receipt], { linear }) => {
    const before = linear[list].length;
    const { send, look } = linear.write(operation, input);
    expect(await look()).toBeUndefined();

    linear.dropNextResponse();
    await expect(send()).rejects.toMatchObject({ name: "ConnectorError", isRefusal: false });
    expect(await look()).toMatch(receipt);
    expect(await send()).toMatch(receipt);
    expect(linear[list]).toHaveLength(before + 1);
  },
);

test("a lost update is found, and never repeated over a person's edit", async ({ linear }) => {
  const { send, look } = linear.write("update_issue", { id: "ENG-1", state: "Done", priority: 2 });
  expect(await look()).toBeUndefined();

  linear.dropNextResponse();
  await expect(send()).rejects.toMatchObject({ isRefusal: false });
  expect(await look()).toMatch(/^ENG-1 /);

  await linear.write("update_issue", { id: "ENG-1", state: "Todo" }).send();
  await expect(look()).rejects.toMatchObject({
    isRefusal: true,
    message: expect.stringContaining("by hand"),
  });
});

test.for([
  ["create_issue", { team: "OPS", title: "Slow start" }, "no team OPS"],
  ["update_issue", { id: "ENG-1", state: "Shipped" }, "Todo, Done"],
  ["comment", { id: "ENG-9", body: "Fixed" }, "not found"],
] as const)("%s of something unknown is a refusal", async ([operation, input, reason], { linear }) => {
  await expect(linear.write(operation, input).send()).rejects.toMatchObject({
    isRefusal: true,
    message: expect.stringContaining(reason),
  });
});

test("a rate limit under status 400 says when to try again", async ({ linear }) => {
  await linear.read("whoami");
  linear.rateLimitNext();
  const error = await linear.read("whoami").catch((thrown) => thrown);
  expect(error.isRefusal).toBe(false);
  expect(error.retryInMs).toBeLessThanOrEqual(1000);
  expect(linear.requests).toHaveLength(2);
});
