import { test as base, expect } from "vitest";
import { DATA_SOURCE_ID, SPECIFICATION_ID, startNotion } from "#demo/notion.ts";
import { connect } from "./fixture.ts";

type Notion = Awaited<ReturnType<typeof startNotion>> & ReturnType<typeof connect>;

const test = base.extend<{ notion: Notion }>({
  notion: async ({}, use) => {
    const service = await startNotion();
    await use({ ...service, ...connect("notion", service.env) });
    await service.close();
  },
});

const page_id = SPECIFICATION_ID;
const data_source_id = DATA_SOURCE_ID;

test("the author finds and reads a specification and rows", async ({ notion: { read, write, request } }) => {
  for (const title of ["First", "Second"])
    await write("create_page", { parent: { data_source_id }, title }).send();

  expect((await read("whoami")).name).toBe("Docket");
  expect((await read("search", { query: "parser" })).results).toMatchObject([{ id: page_id }]);
  expect((await read("get", { path: `pages/${page_id}/markdown` })).markdown).toContain("lone dash");
  expect((await read("get", { path: "comments", query: { block_id: page_id } })).results).toEqual([]);
  expect(request("get", { path: `pages/${page_id}/properties/%3AUPp` }).kind).toBe("read");

  const { next_cursor } = await read("query_data_source", { data_source_id, page_size: 1 });
  const { results } = await read("query_data_source", { data_source_id, start_cursor: next_cursor });
  expect(results).toMatchObject([{ properties: { Name: { title: [{ plain_text: "Second" }] } } }]);
});

test.for([
  "../admin",
  "pages/./x",
  "pages/%2e%2E/x",
  "pages/%252e%252e",
  "pages/a%2Fb",
  "pages/a%5Cb",
  "pages\\x",
  "pages/x\n",
  "pages/x?y=1",
  "//other.invalid/x",
  "https://other.invalid/v1/users",
  "oauth/token",
  "OAuth/authorize",
  "%6fauth/token",
  "",
])("the path %j is refused", (path, { notion }) => {
  expect(notion.relay.parse("get", { path })).toContain("Expected a plain path");
});

test("an update cannot move a page to the trash", ({ notion }) => {
  expect(notion.relay.parse("update_page", { page_id, title: "Old", in_trash: true })).toContain("in_trash");
});

test.for([
  ["create_page", { parent: { page_id }, title: "Notes", markdown: "# Cause" }, "pages"],
  ["create_page", { parent: { data_source_id }, title: "Row" }, "pages"],
  ["comment", { page_id, text: "Long 🐛\n".repeat(700) }, "comments"],
] as const)("%s is found after its response is lost", async ([operation, input, list], { notion }) => {
  const before = notion[list].length;
  const { send, look } = notion.write(operation, input);
  expect(await look()).toBeUndefined();

  notion.dropNextResponse();
  await expect(send()).rejects.toMatchObject({ name: "ConnectorError", isRefusal: false });
  expect(notion[list]).toHaveLength(before + 1);
  expect((await look())?.replaceAll("-", "")).toContain(notion[list].at(-1)?.id.replaceAll("-", ""));
});

test("looking pages past old comments with the same words, and gives up on too many", async ({ notion }) => {
  const addOld = (count: number) => {
    const old = { pageId: page_id, text: "Fixed", createdAt: "2025-01-06T09:00:00.000Z" };
    notion.comments.unshift(...Array.from({ length: count }, () => ({ ...old, id: crypto.randomUUID() })));
  };
  const { send, look } = notion.write("comment", { page_id, text: "Fixed" });
  addOld(150);
  expect(await look()).toBeUndefined();
  const receipt = await send();
  expect(await look()).toBe(receipt);

  addOld(2000);
  await expect(look()).rejects.toMatchObject({
    isRefusal: true,
    message: expect.stringContaining("too long"),
  });
});

test("a lost update is found, and never repeated over a person's edit", async ({ notion }) => {
  const tagged = (name: string) => ({ page_id, properties: { Tags: { multi_select: [{ name }] } } });
  const { send, look } = notion.write("update_page", { ...tagged("fixed"), title: "Parser rules" });
  expect(await look()).toBeUndefined();

  notion.dropNextResponse();
  await expect(send()).rejects.toMatchObject({ isRefusal: false });
  expect(await look()).toMatch(/^Page https:/);

  await notion.write("update_page", tagged("open")).send();
  await expect(look()).rejects.toMatchObject({
    isRefusal: true,
    message: expect.stringContaining("by hand"),
  });
});

test("a rate-limited write says when to try again, and is not retried", async ({ notion }) => {
  notion.rateLimitNext();
  const { send } = notion.write("comment", { page_id, text: "Fixed" });
  await expect(send()).rejects.toMatchObject({ isRefusal: false, retryInMs: 1000 });
  expect(notion.requests).toHaveLength(1);
});
