/** Automatic intake: what follows from a triage with no maintainer's word. */
import { and, eq, gte, like, sql } from "drizzle-orm";
import { type Db, lockName } from "#db/connect.ts";
import { cases, events } from "#db/schema.ts";
import type { Intake } from "#lib/cases/events.ts";
import type { Facts } from "#lib/cases/facts.ts";
import type { Settings } from "#lib/config/settings.ts";
import type { Triage } from "#lib/triage/triage.ts";

const sizes = ["small", "medium", "large"];

/** Nothing means that the issue waits for a maintainer, as it does with intake off. */
export function intakeFor(triage: Triage, facts: Facts, { intake }: Settings): Intake | undefined {
  const { kind, size, questions } = triage;
  if (!size || !triage.isSure || triage.confidence < intake.confidence) return;
  if (triage.vulnerability || triage.duplicate) return;
  if (kind === "feature" || kind === "question") return "reply";
  if (kind !== "bug" && kind !== "task") return;
  // A reporter is asked once. If the answer leaves it unclear, a person does better.
  if (questions.length > 0) return facts.answers.length === 0 ? "ask" : undefined;
  if (sizes.indexOf(size) > sizes.indexOf(intake.maxSize)) return size === "large" ? "reply" : undefined;
  if (kind === "bug" ? triage.reproducible : intake.goal === "fix") return "work";
}

export const intakeKey = (reporter: string) => `intake:${reporter}`;

/** Holds its answer true until the transaction ends. Days are UTC's. */
export async function hasRoomToday(tx: Db, repositoryId: number, reporter: string, { intake }: Settings) {
  await lockName(tx, `intake ${repositoryId}`);
  const today = sql`date_trunc('day', now(), 'UTC')`;
  const taken = await tx
    .select({ key: events.key })
    .from(cases)
    .innerJoin(events, eq(events.caseId, cases.id))
    .where(
      and(
        eq(cases.repositoryId, repositoryId),
        gte(cases.statusSince, today),
        gte(events.createdAt, today),
        like(events.key, intakeKey("%")),
      ),
    );
  const theirs = taken.filter(({ key }) => key === intakeKey(reporter));
  return taken.length < intake.perDay && theirs.length < intake.perReporterPerDay;
}
