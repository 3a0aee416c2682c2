/** The installation as its operator sees it. It names repositories and numbers, and shows no report or payload. */
import { and, desc, eq, gt, inArray, isNotNull, like, lt, or, sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { cases, deliveries, intents, repositories } from "#db/schema.ts";
import { ownerOf } from "#lib/cases/sandboxes.ts";
import { messageOf } from "#lib/config/log.ts";
import type { Docket } from "#lib/runtime.ts";
import { readInstallationAudit } from "./audit.ts";
import { inItsRepository } from "./case-list.ts";
import { describeDeployment } from "./deployment.ts";
import type { OperationsQuery } from "./query.ts";

export type Operations = Awaited<ReturnType<typeof readOperations>>;

const maxRows = 30;

const repo = sql<string | null>`${repositories.owner} || '/' || ${repositories.name}`;
const whichCase = { caseId: cases.id, repo, number: cases.subject };

export async function readOperations(docket: Docket, query: OperationsQuery) {
  const { db, env } = docket;
  const [deliveries, failedJobs, failedWrites, sandboxes, audit] = await Promise.all([
    readDeliveries(db, query),
    db
      .select({ ...whichCase, failures: cases.failures, error: cases.lastError, dueAt: cases.dueAt })
      .from(cases)
      .innerJoin(repositories, inItsRepository)
      .where(and(isNotNull(cases.dueAt), gt(cases.failures, 0)))
      .orderBy(desc(cases.failures))
      .limit(maxRows),
    db
      .select({ ...whichCase, id: intents.id, error: intents.error, at: intents.createdAt })
      .from(intents)
      .innerJoin(cases, eq(cases.id, intents.caseId))
      .innerJoin(repositories, inItsRepository)
      .where(and(eq(intents.state, "failed"), gt(intents.createdAt, sql`now() - interval '7 days'`)))
      .orderBy(desc(intents.id))
      .limit(maxRows),
    readSandboxes(docket),
    readInstallationAudit(db),
  ]);
  return { deployment: describeDeployment(env), deliveries, failedJobs, failedWrites, sandboxes, audit };
}

async function readDeliveries(db: Db, { deliveries: which, before }: OperationsQuery) {
  const { id, guid, event, receivedAt, dueAt, attempts, outcome } = deliveries;
  const hasFailed = sql<boolean>`coalesce(${or(like(outcome, "Failed:%"), like(outcome, "Malformed:%"))}, false)`;
  // A body can be 25 MB, and GitHub puts the action first.
  const opening = sql`substring(${deliveries.body} from 1 for 100)`.mapWith(deliveries.body);
  const found = await db
    .select({ id, guid, event, receivedAt, dueAt, attempts, outcome, hasFailed, opening, repo })
    .from(deliveries)
    .leftJoin(repositories, eq(repositories.id, deliveries.repositoryId))
    .where(and(which === "failed" ? hasFailed : undefined, before ? lt(id, before) : undefined))
    .orderBy(desc(id))
    .limit(maxRows + 1);
  const rows = found.slice(0, maxRows).map(({ opening, ...row }) => ({
    ...row,
    action: opening.toString().match(/^\{\s*"action":\s*"(\w+)"/)?.[1] ?? null,
  }));
  return { rows, older: found.length > maxRows ? (rows.at(-1)?.id ?? null) : null };
}

/** The rest of the page is most needed when the sandbox's service is down. */
async function readSandboxes({ db, sandboxes }: Docket) {
  try {
    const names = (await sandboxes.list()).sort();
    const owners = await db
      .select(whichCase)
      .from(cases)
      .innerJoin(repositories, inItsRepository)
      .where(
        inArray(
          cases.id,
          names.flatMap((name) => ownerOf(name) ?? []),
        ),
      );
    const live = names.map((name) => ({
      name,
      of: owners.find(({ caseId }) => caseId === ownerOf(name)) ?? null,
    }));
    return { live, error: null };
  } catch (error) {
    return { live: [], error: messageOf(error) };
  }
}
