import { randomUUID } from "node:crypto";
import { Hono } from "hono";
import { z } from "zod";
import {
  blockShape,
  type Comment,
  commentShape,
  failure,
  list,
  listing,
  type Page,
  pageShape,
  parent,
  properties,
  textItems,
  thisMinute,
} from "./notion-shapes.ts";
import { startService } from "./service.ts";

const TOKEN = "stand-in-notion-token";

export const SPECIFICATION_ID = "5e1f0c52-7a3b-4c1d-9e20-000000000001";
export const DATA_SOURCE_ID = "5e1f0c52-7a3b-4c1d-9e20-000000000002";

class NotFound extends Error {}

/** Notion's REST API, with an empty data source. `pages` starts with the specification. */
export async function startNotion() {
  const createdAt = "2025-01-06T09:00:00.000Z";
  const specification = { title: "Parser specification", markdown: "A lone dash is an argument." };
  const pages: Page[] = [
    { id: SPECIFICATION_ID, parent: {}, properties: {}, createdAt, editedAt: createdAt, ...specification },
  ];
  const comments: Comment[] = [];

  function get(id = "") {
    const page = pages.find((each) => each.id.replaceAll("-", "") === id.replaceAll("-", ""));
    if (!page) throw new NotFound(`Could not find page with ID: ${id}.`);
    return page;
  }

  function rows(id: string) {
    if (id !== DATA_SOURCE_ID) throw new NotFound(`Could not find data source with ID: ${id}.`);
    return pages.filter((page) => page.parent.data_source_id === id);
  }

  const app = new Hono().basePath("/v1");
  app.use(async (c, next) => {
    if (c.req.header("authorization") !== `Bearer ${TOKEN}`)
      return failure(401, "unauthorized", "API token is invalid.");
    if (!c.req.header("notion-version")) return failure(400, "missing_version", "Notion-Version is missing.");
    return next();
  });
  app.get("/users/me", (c) => c.json({ object: "user", id: "docket-bot", type: "bot", name: "Docket" }));
  app.get("/pages/:id", (c) => c.json(pageShape(get(c.req.param("id")))));
  app.get("/pages/:id/markdown", (c) => {
    const { id, markdown } = get(c.req.param("id"));
    return c.json({ object: "page_markdown", id, markdown, truncated: false, unknown_block_ids: [] });
  });
  app.get("/blocks/:id/children", (c) => {
    const { id } = get(c.req.param("id"));
    return list(
      pages.filter((page) => page.parent.page_id === id),
      c.req.query(),
      blockShape,
    );
  });
  app.get("/comments", (c) => {
    const { id } = get(c.req.query("block_id"));
    return list(
      comments.filter(({ pageId }) => pageId === id),
      c.req.query(),
      commentShape,
    );
  });
  app.post("/search", async (c) => {
    const body = listing.parse(JSON.parse((await c.req.text()) || "{}"));
    return list(
      pages.filter(({ title }) => title.toLowerCase().includes(body.query.toLowerCase())),
      body,
      pageShape,
    );
  });
  app.post("/data_sources/:id/query", async (c) => {
    const body = listing.parse(JSON.parse((await c.req.text()) || "{}"));
    const from = body.filter?.created_time?.on_or_after ?? "";
    return list(
      rows(c.req.param("id")).filter((row) => row.createdAt >= from),
      body,
      pageShape,
    );
  });
  app.post("/pages", async (c) => {
    const body = z.object({ parent, properties, markdown: z.string().default("") }).parse(await c.req.json());
    if (body.parent.data_source_id) rows(body.parent.data_source_id);
    else body.parent.page_id = get(body.parent.page_id).id;
    const { title, ...others } = body.properties;
    const times = { createdAt: thisMinute(), editedAt: thisMinute() };
    const page = { ...body, ...times, id: randomUUID(), title: title?.title ?? "", properties: others };
    pages.push(page);
    return c.json(pageShape(page));
  });
  app.patch("/pages/:id", async (c) => {
    const page = get(c.req.param("id"));
    const { title, ...others } = z.object({ properties }).parse(await c.req.json()).properties;
    Object.assign(page.properties, others);
    return c.json(
      pageShape(Object.assign(page, { title: title?.title ?? page.title, editedAt: thisMinute() })),
    );
  });
  app.post("/comments", async (c) => {
    const body = z.object({ parent, rich_text: textItems }).parse(await c.req.json());
    const comment = {
      id: randomUUID(),
      pageId: get(body.parent.page_id).id,
      text: body.rich_text,
      createdAt: thisMinute(),
    };
    comments.push(comment);
    return c.json(commentShape(comment));
  });
  app.notFound(() => failure(400, "invalid_request_url", "Invalid request URL."));
  app.onError((error) =>
    error instanceof NotFound
      ? failure(404, "object_not_found", error.message)
      : failure(400, "validation_error", error.message),
  );

  const service = await startService({
    answer: (request) => app.fetch(request),
    isWrite: ({ method, path }) => method !== "GET" && !/\/(search|query)$/.test(path),
    rateLimited: () => failure(429, "rate_limited", "You have been rate limited.", { "retry-after": "1" }),
  });
  return { ...service, env: { DOCKET_NOTION_TOKEN: TOKEN, DOCKET_NOTION_URL: service.url }, pages, comments };
}
