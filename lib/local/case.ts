/** One case from its report to its end, on the server's engine but without the server. */
import { and, eq } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { openEmbedded } from "#db/embedded.ts";
import { emptyDatabase } from "#db/empty.ts";
import { intents, ledger, type Repository } from "#db/schema.ts";
import { readCheckpoints, restoreCheckpoints } from "#lib/author/checkpoints.ts";
import { readPatch } from "#lib/author/seal.ts";
import { readCandidate } from "#lib/cases/candidates.ts";
import type { Report } from "#lib/cases/events.ts";
import type { Facts } from "#lib/cases/facts.ts";
import { type NewEvent, openCase, readFacts } from "#lib/cases/log.ts";
import { saveRepository } from "#lib/cases/repositories.ts";
import type { Run } from "#lib/cases/run.ts";
import type { Submission } from "#lib/cases/submission.ts";
import { bundledPath } from "#lib/config/bundled.ts";
import type { Env } from "#lib/config/env.ts";
import { spent } from "#lib/costs/ledger.ts";
import { sourceOf } from "#lib/engine/steps/sandboxes.ts";
import type { Forge } from "#lib/github/forge.ts";
import { approve } from "#lib/intake/actions.ts";
import { createDocket, type Docket } from "#lib/runtime.ts";
import type { Sandboxes } from "#lib/sandbox/sandbox.ts";
import { openSource } from "#lib/workspace/workspace.ts";
import { drive } from "./drive.ts";
import { narrator, type Say } from "./narrator.ts";
import { underPrefix } from "./sandboxes.ts";

export type Until = "triage" | "reproduce" | "fix";

/** The names of all sandboxes that a run makes start with `name`. */
export type Machine = { env: Env; db: Db; sandboxes: Sandboxes; name: string; say: Say };

export type LocalCase = {
  forge: Forge;
  number: number;
  report: Report;
  /** Where the issue is. With neither, it came from a file. Only an `issue` is ever written to. */
  at?: { issue: number } | { upstream: string };
  /** What was said about it, where the engine cannot read that itself. */
  thread?: NewEvent[];
};

export type Patched = Submission & { patch: Buffer };

export type Ended = {
  facts: Facts;
  costUsd: number;
  /** Why the case was left before its end. */
  failure?: string | undefined;
  candidate?: Patched | undefined;
  reproduction?: Patched | undefined;
  /** The author's last tree as a patch, where that is not the candidate's. */
  unfinished?: Buffer | undefined;
};

/** `cache` is a folder in which it may keep what makes the next one start sooner. */
export async function withTemporaryDatabase<Result>(
  cache: string,
  job: (db: Db) => Promise<Result>,
): Promise<Result> {
  const { db, close } = await openEmbedded(
    undefined,
    bundledPath("db", "migrations"),
    await emptyDatabase(cache),
  );
  try {
    return await job(db);
  } finally {
    await close();
  }
}

export async function runCase(machine: Machine, local: LocalCase, until: Until): Promise<Ended> {
  const { db, say } = machine;
  const { forge, number, report, at, thread = [] } = local;
  const docket: Docket = {
    ...createDocket({ ...machine.env, DOCKET_SANDBOX_MINUTE_PRICE: 0 }, db, async () => {}),
    forge: () => forge,
    sandboxes: underPrefix(machine.sandboxes, machine.name),
  };
  const repository = await saveRepository(db, await forge.describe());
  const caseId = await openCase(db, { repositoryId: repository.id, subject: number, track: "fix" }, [
    { type: "reported", ...at, isOneOff: true, report, at: new Date().toISOString() },
    ...thread,
  ]);

  const failure = (await work(docket, caseId, until, say)) ?? (await refusedWrite(db, caseId));
  const facts = await readFacts(db, caseId);
  const withPatch = async (submission: Submission | undefined) =>
    submission && { ...submission, patch: (await readCandidate(db, submission.id)).patch };
  return {
    facts,
    failure,
    costUsd: await spent(db, eq(ledger.caseId, caseId)),
    candidate: await withPatch(facts.run?.candidate),
    reproduction: await withPatch(facts.run?.reproduction),
    unfinished: facts.run && (await unfinishedWork(docket, repository, caseId, facts.run)),
  };
}

async function work(docket: Docket, caseId: number, until: Until, say: Say): Promise<string | undefined> {
  const { db } = docket;
  const audience = { say, narrate: narrator(db, caseId, say) };
  const triage = await drive(docket, caseId, audience);
  if (triage.gaveUp) return triage.error;
  const facts = await readFacts(db, caseId);
  if (facts.triage === "failed") return triage.error;
  if (until === "triage" || facts.triage === "budget") return;

  await approve(docket, caseId, { goal: until, by: "the user", via: "cli" });
  const { gaveUp, error } = await drive(docket, caseId, audience);
  return gaveUp ? error : undefined;
}

/** A server goes on past a comment or label that GitHub refuses. Here nobody else would ever notice. */
async function refusedWrite(db: Db, caseId: number): Promise<string | undefined> {
  const failed = await db
    .select()
    .from(intents)
    .where(and(eq(intents.caseId, caseId), eq(intents.state, "failed")));
  const refused = failed.find(({ write }) => "on" in write);
  return refused && `GitHub refused a comment or a label: ${refused.error}`;
}

/** The checkpoints end with the database, and must not take an edit with them. */
async function unfinishedWork(docket: Docket, repository: Repository, caseId: number, run: Run) {
  const { db, sandboxes } = docket;
  if (!run.origin) return;
  const chain = await readCheckpoints(db, { caseId, originId: run.origin.id });
  if (chain.length === 0 || chain.at(-1)?.tree === run.candidate?.tree) return;

  const { commit } = run.origin;
  const source = sourceOf(repository, docket.forge(repository));
  const name = `case-${caseId}-unfinished`;
  try {
    const { sandbox } = await openSource({ name, commit }, { sandboxes, source, waitMs: 0 });
    const patch = await readPatch(sandbox, commit, await restoreCheckpoints(sandbox, chain));
    return patch.length > 0 ? patch : undefined;
  } finally {
    await sandboxes.destroy(name);
  }
}
