/** A case as anyone may see it. Each field is picked by name: fixed words, counts, and what GitHub shows too. */
import { and, eq } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { cases, repositories } from "#db/schema.ts";
import { isId } from "#lib/auth/access.ts";
import type { Logged } from "#lib/cases/events.ts";
import { type Facts, foldEvents } from "#lib/cases/facts.ts";
import { hashOf } from "#lib/cases/holds.ts";
import { readLog } from "#lib/cases/log.ts";
import { isPublic } from "./board.ts";
import { bisectOf, readinessShown } from "./case.ts";
import { inItsRepository } from "./case-list.ts";
import { summarize } from "./summary.ts";
import { timelineOf } from "./timeline.ts";

export type PublicCase = NonNullable<Awaited<ReturnType<typeof readPublicCase>>>;

const publicEvents: Logged["type"][] = [
  "reported",
  "triaged",
  "approved",
  "started",
  "asked",
  "proved",
  "bisected",
  "released",
  "pushed",
  "pull-opened",
  "head-moved",
  "head-proved",
  "reviewed",
  "check-failed",
  "waived",
  "declined",
  "stopped",
  "pull-closed",
];

export async function readPublicCase(db: Db, id: string) {
  if (!isId(id)) return;
  const [found] = await db
    .select({ row: cases, repository: repositories })
    .from(cases)
    .innerJoin(repositories, inItsRepository)
    .where(and(eq(cases.id, Number(id)), isPublic));
  if (!found) return;
  const log = await readLog(db, found.row.id);
  const facts = foldEvents(log);
  return {
    ...summarize(found.row, found.repository),
    timeline: timelineOf(log.filter(({ type }) => publicEvents.includes(type))),
    proof: publicProof(facts),
    readiness: readinessShown(facts),
    bisect: bisectOf(log),
  };
}

/** The proof behind the board's verdict. A model names files, sets variables and writes scripts, so commands may be withheld. */
function publicProof({ run, holds, hasReadPrivate }: Facts) {
  const proof = run?.head ? run.head.proof : (run?.candidate?.proof ?? run?.reproduction?.proof);
  if (!proof) return null;
  const { verdict, reason, baseCommit, repeat } = proof;
  const isCleared = repeat !== null && holds.byHash[hashOf(repeat)] === "cleared";
  // A commit shows the names of its files, but not the script and the variables that they ran with.
  const { script, env = {} } = run?.published ?? {};
  const isOnGitHub = run?.head && !hasReadPrivate && (isCleared || !(script || Object.keys(env).length));
  const isShown = (command: string | null) => isOnGitHub || (isCleared && command === repeat);
  return {
    verdict,
    reason,
    baseCommit,
    repeat: isShown(repeat) ? repeat : null,
    runs: proof.runs.map((each) => (isShown(each.command) ? each : { ...each, command: "" })),
  };
}
