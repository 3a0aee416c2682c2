/**
 * What follows from a case's log and its repository's settings. Most steps change neither, so the holder of a
 * lease keeps what it worked out last, and asks only whether that still stands.
 */
import { eq, max, sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { type CaseRow, cases, events, type Repository, repositories } from "#db/schema.ts";
import type { Facts } from "#lib/cases/facts.ts";
import type { NewIntent } from "#lib/cases/intents.ts";
import { appendLocked, type NewEvent } from "#lib/cases/log.ts";
import { settingsToActOn, siteOf } from "#lib/cases/repositories.ts";
import type { Env } from "#lib/config/env.ts";
import { type Place, wantedIntents } from "./outputs/outputs.ts";

export type Glance = { row: CaseRow; repository: Repository; lastEventId: number };

export type Standing = {
  repository: Repository;
  place: Place;
  settingsError: string | undefined;
  facts: Facts;
  wanted: NewIntent[];
};

export async function glanceAt(db: Db, caseId: number): Promise<Glance> {
  const last = db
    .select({ id: max(events.id) })
    .from(events)
    .where(eq(events.caseId, caseId));
  const [glance] = await db
    .select({
      row: cases,
      repository: repositories,
      lastEventId: sql`coalesce((${last}), 0)`.mapWith(Number),
    })
    .from(cases)
    .innerJoin(repositories, eq(repositories.id, cases.repositoryId))
    .where(eq(cases.id, caseId));
  if (!glance) throw new Error(`There is no case ${caseId}.`);
  return glance;
}

const isSamePlace = (one: Repository, other: Repository) =>
  one.settings.equals(other.settings) &&
  one.validSettings.equals(other.validSettings) &&
  one.appSlug === other.appSlug &&
  one.cloneUrl === other.cloneUrl;

export const stillStands = (known: Standing, { repository, lastEventId }: Glance) =>
  known.facts.lastEventId === lastEventId && isSamePlace(known.repository, repository);

/** Appends the events, and says how the case then stands. The caller holds the case's row lock. */
export async function standingAfter(
  tx: Db,
  env: Env,
  glance: Glance,
  added: NewEvent[],
  known: Standing | undefined,
): Promise<Standing> {
  if (known && added.length === 0 && stillStands(known, glance)) return known;
  const { row, repository } = glance;
  const { place, settingsError } =
    known && isSamePlace(known.repository, repository) ? known : placeOf(glance, env);
  let facts = await appendLocked(tx, row, added);
  if (place.settings.dryRun && !facts.dryRun) facts = await appendLocked(tx, row, [{ type: "dry-run" }]);
  return { repository, place, settingsError, facts, wanted: wantedIntents(facts, place) };
}

function placeOf({ row, repository }: Glance, env: Env) {
  const { settings, error } = settingsToActOn(repository, env);
  const place = { subject: row.subject, slug: repository.appSlug, webUrl: siteOf(repository), settings };
  return { place, settingsError: error };
}
