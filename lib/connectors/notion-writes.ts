/** Notion takes no id from a client, so a lost write is known by its place, its time and its words. */
import { z } from "zod";
import { type Access, mayFollow, write } from "./descriptor.ts";
import { cannotTell } from "./error.ts";
import { find, notionId, request } from "./notion-api.ts";

/** Notion rounds its times down to the minute, and the clocks may differ. */
const CLOCK_SLACK_MS = 120_000;

const title = z.string().max(2000).regex(/\S/, "Expected a title");
const properties = z
  .record(z.string(), z.record(z.string(), z.unknown()))
  .refine(
    (values) => Object.entries(values).every(([name, value]) => name !== "title" && !("title" in value)),
    'Give the title as "title", not as a property',
  )
  .describe("Property values by name, as Notion's API takes them");

const plainText = z
  .array(z.object({ plain_text: z.string() }))
  .transform((items) => items.map((item) => item.plain_text).join(""));
const created = z.object({ id: z.string(), created_time: z.string() });
const page = created.extend({
  last_edited_time: z.string(),
  properties: z.record(z.string(), z.looseObject({ title: plainText.optional() })),
});

const titleOf = (found: z.output<typeof page>) =>
  Object.values(found.properties).find((each) => each.title)?.title;
const isSame = (found: string | undefined, sent: string) => found?.trim() === sent.trim();
const address = (id: string) => `https://www.notion.so/${id.replaceAll("-", "")}`;
const pageReceipt = (id: string) => `Page ${address(id)}`;
const commentReceipt = (id: string, pageId: string) => `Comment ${id} on ${address(pageId)}`;

/** An item holds 2,000 UTF-16 units, which 1,000 characters never exceed. */
const richText = (text: string) =>
  (text.match(/.{1,1000}/gsu) ?? []).map((content) => ({ text: { content } }));

/** "title" is the id of every page's title property, whatever its name. */
const propertiesOf = (input: { title?: string; properties?: object }) => ({
  ...input.properties,
  ...(input.title && { title: { title: richText(input.title) } }),
});

async function save(access: Access, method: "post" | "patch", path: string, body: Record<string, unknown>) {
  return z.object({ id: z.string() }).parse(await request(access, { method, path, body })).id;
}

/** Notion gives a value back with more keys than it was sent with. */
function holds(found: unknown, sent: unknown): boolean {
  if (typeof found !== "object" || typeof sent !== "object" || !found || !sent) return found === sent;
  if (Array.isArray(sent) && !(Array.isArray(found) && found.length === sent.length)) return false;
  return Object.entries(sent).every(([key, value]) => holds(Reflect.get(found, key), value));
}

async function findChildPage(access: Access, parentId: string, title: string, since: Date) {
  return find(
    access,
    { method: "get", path: `blocks/${parentId}/children` },
    created.extend({ child_page: z.object({ title: z.string() }).optional() }),
    (block) => isSame(block.child_page?.title, title) && mayFollow(block.created_time, since, CLOCK_SLACK_MS),
  );
}

async function findRow(access: Access, dataSourceId: string, title: string, since: Date) {
  const on_or_after = new Date(since.getTime() - CLOCK_SLACK_MS).toISOString();
  const body = { filter: { timestamp: "created_time", created_time: { on_or_after } } };
  const path = `data_sources/${dataSourceId}/query`;
  return find(access, { method: "post", path, body }, page, (row) => isSame(titleOf(row), title));
}

export const createPage = write({
  about: "Creates a page under a page, or a row in a data source.",
  input: z.strictObject({
    parent: z.union([z.strictObject({ page_id: notionId }), z.strictObject({ data_source_id: notionId })]),
    title,
    properties: properties.optional(),
    markdown: z.string().optional(),
  }),
  async send(access, { parent, markdown, ...input }) {
    return pageReceipt(
      await save(access, "post", "pages", { parent, properties: propertiesOf(input), markdown }),
    );
  },
  // Search would be simpler, but its index lags, and would miss the page just made.
  async look(access, { parent, title }, _id, since) {
    const found = await ("page_id" in parent
      ? findChildPage(access, parent.page_id, title, since)
      : findRow(access, parent.data_source_id, title, since));
    return found && pageReceipt(found.id);
  },
});

export const updatePage = write({
  about: "Replaces a page's title or the given properties.",
  input: z
    .strictObject({ page_id: notionId, title: title.optional(), properties: properties.optional() })
    .refine((input) => Object.keys(propertiesOf(input)).length > 0, "Give a title or a property to change"),
  async send(access, { page_id, ...input }) {
    return pageReceipt(await save(access, "patch", `pages/${page_id}`, { properties: propertiesOf(input) }));
  },
  async look(access, { page_id, title, properties = {} }, _id, since) {
    const now = page.parse(await request(access, { method: "get", path: `pages/${page_id}` }));
    if ((!title || isSame(titleOf(now), title)) && holds(now.properties, properties))
      return pageReceipt(now.id);
    // Sending again could undo what a person did after the first try.
    if (mayFollow(now.last_edited_time, since, CLOCK_SLACK_MS))
      throw cannotTell("the page has changed since");
    return undefined;
  },
});

export const comment = write({
  about: "Comments on a page, in plain text.",
  input: z.strictObject({ page_id: notionId, text: z.string().min(1).max(20_000) }),
  async send(access, { page_id, text }) {
    const id = await save(access, "post", "comments", { parent: { page_id }, rich_text: richText(text) });
    return commentReceipt(id, page_id);
  },
  async look(access, { page_id, text }, _id, since) {
    const found = await find(
      access,
      { method: "get", path: "comments", query: { block_id: page_id } },
      created.extend({ rich_text: plainText }),
      (each) => isSame(each.rich_text, text) && mayFollow(each.created_time, since, CLOCK_SLACK_MS),
    );
    return found && commentReceipt(found.id, page_id);
  },
});
