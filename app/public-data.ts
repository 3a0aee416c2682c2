/** What the public pages show. The proxy reads it first, because a page cannot set its own headers. */
import { boardRepositories, readBoard } from "#lib/views/board.ts";
import { cached, etagOf } from "#lib/views/cache.ts";
import { pageRows } from "#lib/views/case-list.ts";
import { ago } from "#lib/views/figures.ts";
import { readPublicCase } from "#lib/views/public-case.ts";
import { addressOf, type ListQuery } from "#lib/views/query.ts";
import { getDocket } from "./docket.ts";

export const boardData = (query: ListQuery) =>
  cached(addressOf("/", query), async () => {
    const { db } = await getDocket();
    const [groups, repos] = await Promise.all([readBoard(db, query, pageRows), boardRepositories(db)]);
    return { groups, repos };
  });

export const caseData = (id: string) =>
  cached(`/cases/${id}`, async () => readPublicCase((await getDocket()).db, id));

// A page also names its build's scripts and shows the banner, and either can change at a restart.
const deployment = process.env.VERCEL_DEPLOYMENT_ID ?? crypto.randomUUID();

/** It changes when "3m ago" does. */
export function pageEtag(data: object): string {
  function withAges(this: Record<string, unknown>, key: string, value: unknown) {
    return this[key] instanceof Date ? `${value} ${ago(this[key])}` : value;
  }
  return etagOf(JSON.stringify([deployment, data], withAges));
}
