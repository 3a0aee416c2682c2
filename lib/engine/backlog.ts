/** The backlog's dry run. It writes nothing outside, and opens no case. */
import { and, desc, eq, lt, sql } from "drizzle-orm";
import { histories, type PastIssue, pastIssues, proposals } from "#db/history-schema.ts";
import type { Repository } from "#db/schema.ts";
import { unopposed } from "#lib/cases/labelling.ts";
import { settingsOf } from "#lib/cases/repositories.ts";
import { messageOf } from "#lib/config/log.ts";
import { metered } from "#lib/costs/metered.ts";
import { pastIssueColumns } from "#lib/history/histories.ts";
import { type BacklogRun, backlogOf, isBacklogRunning } from "#lib/history/proposals.ts";
import type { Generate } from "#lib/models/generate.ts";
import { modelNameIn } from "#lib/models/purposes.ts";
import type { Docket } from "#lib/runtime.ts";
import { openTriager, type Triager } from "./triager.ts";

type Proposal = typeof proposals.$inferInsert;

/** The model is asked this often about one issue, before the rest goes on without it. */
const tries = 3;

/** Goes on with the run until it ends, is stopped or the time is up. */
export async function proposeUntil(end: number, docket: Docket, repository: Repository, begun: BacklogRun) {
  const { db, env } = docket;
  const { id: repositoryId } = repository;
  const { settings } = settingsOf(repository);
  const triager = await openTriager(db, repositoryId, docket.forge(repository), settings);
  const model = modelNameIn(env, "triage");
  const account = { repositoryId, budget: settings.budget, extraUsd: 0 };

  // The import that came before may have found more.
  const total = begun.done === 0 ? await db.$count(pastIssues, backlogOf(repositoryId)) : begun.total;
  for (let run = { ...begun, total }, failures = 0; !run.isOver && Date.now() < end; ) {
    const generate =
      run.withModel && model && !run.modelStopped && metered({ db, env, account, model, purpose: "triage" });
    const issues = await db
      .select(pastIssueColumns)
      .from(pastIssues)
      .where(and(backlogOf(repositoryId), lt(pastIssues.number, run.below)))
      .orderBy(desc(pastIssues.number))
      // What was paid for is stored at once.
      .limit(generate ? 1 : 5);

    const rows: Proposal[] = [];
    try {
      for (const issue of issues) rows.push(await propose(issue, triager, generate || undefined));
      failures = 0;
    } catch (error) {
      if (!generate) throw error;
      if (++failures >= tries) run = { ...run, modelStopped: messageOf(error).replaceAll("\0", "") };
      continue;
    }
    const below = issues.at(-1)?.number;
    const next = { ...run, done: run.done + rows.length, below: below ?? 0, isOver: below === undefined };
    if (!(await store(docket, repositoryId, run, next, rows))) return;
    run = next;
  }
}

async function propose(
  issue: PastIssue,
  triager: Triager,
  generate: Generate | undefined,
): Promise<Proposal> {
  const { repositoryId, number, labels, botLabels, rejected } = issue;
  const { triage, labelling } = await triager(
    { ...issue, chosen: labels },
    generate && { generate, onlyIfUnsure: true },
  );
  const add = unopposed(labelling, { present: [...labels, ...botLabels], rejected });
  const changes = add.length > 0 || triage.duplicate ? "changes" : "nothing";
  return {
    repositoryId,
    number,
    triage,
    labelling: { add, rivals: labelling.rivals.filter((group) => group.some((name) => add.includes(name))) },
    shelf: triage.vulnerability ? "vulnerabilities" : changes,
    isWork:
      triage.isSure && ["bug", "task"].includes(triage.kind) && !triage.duplicate && !triage.vulnerability,
    isByModel: triage.size !== undefined,
    state: "proposed",
  };
}

/** Says whether the run is still the same one, and wanted. */
function store({ db }: Docket, repositoryId: number, run: BacklogRun, next: BacklogRun, rows: Proposal[]) {
  return db.transaction(async (tx) => {
    const isUnmoved = sql`${histories.backlog} ->> 'below' = ${String(run.below)}`;
    const moved = await tx
      .update(histories)
      .set({ backlog: next })
      .where(and(eq(histories.repositoryId, repositoryId), isBacklogRunning, isUnmoved))
      .returning({ id: histories.repositoryId });
    if (moved.length === 0 || rows.length === 0) return moved.length > 0;
    const fresh = {
      triage: sql`excluded.triage`,
      labelling: sql`excluded.labelling`,
      shelf: sql`excluded.shelf`,
      isWork: sql`excluded.is_work`,
      isByModel: sql`excluded.is_by_model`,
    };
    await tx
      .insert(proposals)
      .values(rows)
      .onConflictDoUpdate({
        target: [proposals.repositoryId, proposals.number],
        set: fresh,
        // What a maintainer decided stands.
        setWhere: eq(proposals.state, "proposed"),
      });
    return true;
  });
}
