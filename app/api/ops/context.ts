/** What the routes of `/api/ops/*` share. The guards in routes.ts set the variables. */
import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import type { Repository } from "#db/schema.ts";
import { isId, type MaintainedCase, maintainedRepositories, type Which } from "#lib/auth/access.ts";
import type { Viewer } from "#lib/auth/session.ts";
import { audited, type Deed, type Store } from "#lib/intake/audited.ts";
import type { Docket } from "#lib/runtime.ts";
import { paramsOf, parseFields } from "#lib/views/query.ts";
import { returnPath } from "./replies.ts";

/** `case` is set under `/cases/:id`, and `repository` under that and `/repositories/:id`. */
export type Ops = {
  Variables: { docket: Docket; viewer: Viewer; case: MaintainedCase; repository: Repository };
};

/** A form sends its numbers as text. */
export const number = (error: string, refine: (schema: z.ZodNumber) => z.ZodNumber) =>
  z.preprocess((value) => (typeof value === "string" ? Number(value) : value), refine(z.number({ error })));

/** Ends the request with this status and these words. */
export function fail(status: 400 | 403 | 404 | 409 | 503, message: string): never {
  throw new HTTPException(status, { message });
}

function parsed<T>(schema: z.ZodType<T>, fields: Record<string, unknown>): T {
  const result = parseFields(schema, fields);
  return result.problem === undefined ? result.value : fail(400, result.problem);
}

export function idOf(c: Context, name: string): number {
  const id = c.req.param(name) ?? "";
  return isId(id) ? Number(id) : fail(404, `There is no such ${name}.`);
}

export const queryOf = <T>(c: Context, schema: z.ZodType<T>) => parsed(schema, paramsOf(c.req.url));

export async function bodyOf<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  const read = async () =>
    c.req.header("content-type")?.includes("form")
      ? c.req.parseBody({ all: true })
      : z.record(z.string(), z.unknown()).parse(JSON.parse((await c.req.text()) || "{}"));
  return parsed(schema, await read().catch(() => fail(400, "The body must be a JSON object or a form.")));
}

/** For a route that spans repositories: those that the viewer can write to. */
export async function scopeOf({ var: { docket, viewer } }: Context<Ops>, which: Which) {
  const { repositories, unanswered } = await maintainedRepositories(docket, viewer, which);
  return { db: docket.db, repositories, incomplete: unanswered };
}

/** Does an action with its entry in the audit log, and answers. A `fail` in it undoes it all. */
export async function act<Done extends Deed>(c: Context<Ops>, change: (store: Store) => Promise<Done>) {
  const { docket, viewer, repository } = c.var;
  return answer(c, await audited(docket, viewer, { repositoryId: repository?.id }, change));
}

export function answer<Done extends Deed>(c: Context, { words, ...result }: Done) {
  const back = returnPath(c);
  return back ? c.redirect(back, 303) : c.json({ acted: true, message: `You ${words}.`, ...result });
}
