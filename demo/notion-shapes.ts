/** What Notion takes and gives on the wire. */
import { z } from "zod";
import { pageOf } from "./service.ts";

type Parent = { page_id?: string; data_source_id?: string };
export type Comment = { id: string; pageId: string; text: string; createdAt: string };
export type Page = {
  id: string;
  parent: Parent;
  title: string;
  properties: object;
  markdown: string;
  createdAt: string;
  editedAt: string;
};

export const textItems = z
  .array(z.object({ text: z.object({ content: z.string().max(2000) }) }))
  .max(100)
  .transform((items) => items.map(({ text }) => text.content).join(""));
export const properties = z.looseObject({ title: z.object({ title: textItems }).optional() });
export const parent = z.object({ page_id: z.string(), data_source_id: z.string() }).partial();
export const listing = z.object({
  page_size: z.coerce.number().max(100).default(100),
  start_cursor: z.string().optional(),
  query: z.string().default(""),
  filter: z.object({ created_time: z.object({ on_or_after: z.string() }).optional() }).optional(),
});

export const thisMinute = () => new Date(Date.now() - (Date.now() % 60_000)).toISOString();
const richText = (content: string) => [{ type: "text", text: { content, link: null }, plain_text: content }];

export const failure = (status: number, code: string, message: string, headers?: Record<string, string>) =>
  Response.json({ object: "error", status, code, message }, { status, headers });

export function list<Item extends { id: string }>(
  items: Item[],
  paging: unknown,
  shape: (item: Item) => object,
) {
  const { page_size, start_cursor } = listing.parse(paging);
  const { page, hasMore, cursor } = pageOf(items, page_size, start_cursor);
  const next_cursor = hasMore ? cursor : null;
  return Response.json({ object: "list", results: page.map(shape), has_more: hasMore, next_cursor });
}

export const pageShape = ({ id, parent, title, properties, createdAt, editedAt }: Page) => ({
  object: "page",
  id,
  parent,
  created_time: createdAt,
  last_edited_time: editedAt,
  properties: {
    ...properties,
    [parent.data_source_id ? "Name" : "title"]: { id: "title", type: "title", title: richText(title) },
  },
});

export const blockShape = ({ id, title, createdAt }: Page) => ({
  object: "block",
  id,
  created_time: createdAt,
  type: "child_page",
  child_page: { title },
});

export const commentShape = ({ id, text, createdAt }: Comment) => ({
  object: "comment",
  id,
  created_time: createdAt,
  rich_text: richText(text),
});
