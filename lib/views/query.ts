/** What an address can ask for. */
import { z } from "zod";
import type { Need } from "#lib/cases/highlights.ts";
import type { Group } from "#lib/cases/status.ts";

/** In the order of the pages. */
export const groupWords: Record<Group, string> = {
  "needs-maintainer": "Needs a maintainer",
  "ready-for-review": "Ready for review",
  working: "Working",
  waiting: "Waiting",
  done: "Done",
};

export const groups = Object.keys(groupWords) as Group[];

/** In the inbox's order: work that is stopped comes before work that has not begun. */
export const needWords: Record<Need, string> = {
  write: "Held writes",
  ticket: "Tickets",
  candidate: "Held candidates",
  budget: "Spent budgets",
  "hand-off": "Hand-offs",
  blocked: "Not ready",
  approval: "New reports",
  review: "Ready for review",
};

export const needs = Object.keys(needWords) as Need[];

const text = z.string({ error: "expected one value" });
const whole = text.regex(/^[1-9]\d{0,8}$/, "expected a whole number from 1 to 999999999").transform(Number);

export const listQuery = z.object({
  repo: text.regex(/^[\w.-]{1,100}\/[\w.-]{1,100}$/, "expected owner/name").optional(),
  issue: whole.optional(),
  q: text
    .trim()
    .max(200, "expected at most 200 characters")
    .regex(/^\P{Cc}*$/u, "expected no control characters")
    .optional(),
  group: z.enum(groups, { error: `expected one of ${groups.join(", ")}` }).optional(),
  page: whole.optional(),
});

export const inboxQuery = listQuery
  .pick({ repo: true, q: true, page: true })
  .extend({ need: z.enum(needs, { error: `expected one of ${needs.join(", ")}` }).optional() });
export const caseQuery = z.object({ before: whole.optional() });
export const changesQuery = z.object({ candidate: whole.optional(), checkpoint: whole.optional() });
export const periodQuery = listQuery
  .pick({ repo: true })
  .extend({ days: whole.pipe(z.number().max(366, "expected at most 366")).optional() });
export const auditQuery = listQuery.pick({ repo: true }).extend(caseQuery.shape);
export const operationsQuery = caseQuery.extend({
  deliveries: z.literal("failed", { error: "expected failed" }).optional(),
});

export type ListQuery = z.output<typeof listQuery>;
export type InboxQuery = z.output<typeof inboxQuery>;
export type PeriodQuery = z.output<typeof periodQuery>;
export type AuditQuery = z.output<typeof auditQuery>;
export type OperationsQuery = z.output<typeof operationsQuery>;
export type Query = Record<string, string | number | undefined>;
export type Params = Record<string, string | string[] | undefined>;
export type Parsed<T> = { value: T; problem?: undefined } | { value?: undefined; problem: string };

export function paramsOf(url: string): Params {
  const { searchParams } = new URL(url);
  const valuesOf = (name: string) => searchParams.getAll(name);
  return Object.fromEntries(
    searchParams.keys().map((name) => [name, valuesOf(name).length > 1 ? valuesOf(name) : valuesOf(name)[0]]),
  );
}

/** A form sends its blank fields too, and they count as absent. */
export function parseFields<T>(schema: z.ZodType<T>, fields: Record<string, unknown>): Parsed<T> {
  const result = schema.safeParse(Object.fromEntries(Object.entries(fields).filter(([, v]) => v !== "")));
  if (result.success) return { value: result.data };
  const problems = result.error.issues.map(({ path, message }) => `"${path.join(".")}": ${message}.`);
  return { problem: `Correct ${problems.join(" Correct ")}` };
}

export function addressOf(path: string, query: Query): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}
