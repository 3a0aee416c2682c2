import { z } from "zod";
import { type Access, type Descriptor, read } from "./descriptor.ts";
import { notionId, request } from "./notion-api.ts";
import { comment, createPage, updatePage } from "./notion-writes.ts";

/** Property ids hold escapes. None may stand for a dot, a slash, a backslash or another escape. */
const PATH = /^(?!oauth)[a-z_]+(\/([\w~-]|%(?!2[5ef]|5c)[2-7][0-9a-f])+)*$/i;

const path = z
  .string()
  .max(500)
  .regex(PATH, "Expected a plain path under /v1/, such as pages/ID, with no query. OAuth paths are refused")
  .describe("Under /v1/, such as pages/ID/markdown, blocks/ID/children or comments");

const object = z.record(z.string(), z.unknown());
const page = {
  page_size: z.int().min(1).max(100).optional(),
  start_cursor: z.string().optional().describe("The last page's next_cursor"),
};

const whoAmI = (access: Access) => request(access, { method: "get", path: "users/me" });

export const notion: Descriptor = {
  name: "notion",
  title: "Notion",
  url: "https://api.notion.com",
  hint: "Create an internal integration in Notion, and share with it the pages that Docket may use.",
  async probe(access) {
    const { id, name } = z.object({ id: z.string(), name: z.string().nullish() }).parse(await whoAmI(access));
    return name ?? id;
  },
  operations: {
    whoami: read("The account in use.", {}, whoAmI),
    get: read(
      "Any GET of Notion's API.",
      { path, query: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional() },
      (access, input) => request(access, { method: "get", ...input }),
    ),
    search: read(
      "Pages and data sources, by title.",
      { query: z.string().optional(), filter: object.optional(), sort: object.optional(), ...page },
      (access, body) => request(access, { method: "post", path: "search", body }),
    ),
    query_data_source: read(
      "Rows of a data source. Notion stops at 10,000, and says so in request_status.",
      { data_source_id: notionId, filter: object.optional(), sorts: z.array(object).optional(), ...page },
      (access, { data_source_id, ...body }) =>
        request(access, { method: "post", path: `data_sources/${data_source_id}/query`, body }),
    ),
    create_page: createPage,
    update_page: updatePage,
    comment,
  },
};
