/** The backlog page's queries. */
import { and, count, desc, eq, lt, sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "#db/connect.ts";
import { type History, pastIssues, proposals } from "#db/history-schema.ts";
import type { Repository } from "#db/schema.ts";
import { settingsOf } from "#lib/cases/repositories.ts";
import type { Env } from "#lib/config/env.ts";
import { roomLeft } from "#lib/costs/ledger.ts";
import { priceOf } from "#lib/costs/prices.ts";
import { readAgreement } from "#lib/history/agreement.ts";
import { issuesIn, readHistory } from "#lib/history/histories.ts";
import { backlogOf, isOfOpenIssue, proposalsIn } from "#lib/history/proposals.ts";
import { modelNameIn } from "#lib/models/purposes.ts";
import { exampleLength, mostExamples } from "#lib/triage/opinion.ts";

export const shelves = ["changes", "work", "vulnerabilities"] as const;

export const backlogQuery = z.object({
  shelf: z.enum(shelves, { error: `expected one of ${shelves.join(", ")}` }).default("changes"),
  below: z.coerce
    .number({ error: "expected an issue's number" })
    .int()
    .min(1)
    .max(2 ** 31 - 1)
    .optional(),
});

export type Backlog = Awaited<ReturnType<typeof readBacklog>>;

const pageSize = 50;

export async function readBacklog(
  db: Db,
  env: Env,
  repository: Repository,
  query: z.output<typeof backlogQuery>,
) {
  const { id } = repository;
  const history = await readHistory(db, id);
  const run = history?.backlog ?? null;
  const labelKinds = new Map(history?.labelKinds);
  const ignored = Object.values(settingsOf(repository).settings.labels);
  const isRunning = run !== null && !run.isOver;
  return {
    history: {
      issues: await db.$count(pastIssues, and(issuesIn(id), sql`${pastIssues.state} <> 'gone'`)),
      isImported: Boolean(history?.importedUntil),
      examples: history?.examples ?? 0,
      labelKinds: Object.fromEntries(labelKinds),
      error: history?.lastError ?? null,
    },
    run,
    estimate: isRunning ? null : await estimate(db, env, repository, history),
    // Proposals are shown once they are all there, which also keeps a page that refreshes itself cheap.
    review: run && !isRunning ? await readProposals(db, id, query) : null,
    agreement: isRunning ? [] : await readAgreement(db, id, { labelKinds, ignored }),
  };
}

/** An upper estimate, as the model is not asked where the history is sure. A token is taken as four bytes. */
async function estimate(db: Db, env: Env, repository: Repository, history: History | undefined) {
  const kindLabels = (history?.labelKinds ?? []).map(([label]) => label);
  const hasNoKind = sql`not ${pastIssues.labels} && ${sql.param(kindLabels, pastIssues.labels)}::text[]`;
  const [{ open, unlabelled, bytes } = { open: 0, unlabelled: 0, bytes: 0 }] = await db
    .select({
      open: count(),
      unlabelled: sql`count(*) filter (where ${hasNoKind})`.mapWith(Number),
      bytes: sql`coalesce(avg(octet_length(${pastIssues.body})) filter (where ${hasNoKind}), 0)`.mapWith(
        Number,
      ),
    })
    .from(pastIssues)
    .where(backlogOf(repository.id));
  const model = modelNameIn(env, "triage");
  if (!model || !history?.importedUntil) return { open, model: null };

  const inputTokens = Math.round(1000 + (bytes + mostExamples * (exampleLength + 150)) / 4);
  const each = priceOf(env, model, {
    inputTokens,
    cacheReadTokens: 0,
    cacheWriteTokens: 0,
    outputTokens: 250,
  });
  const { budget } = settingsOf(repository).settings;
  const room = await roomLeft(db, { repositoryId: repository.id, budget, extraUsd: 0 });
  return {
    open,
    model: { name: model, issues: unlabelled, usd: unlabelled * each.usd, budgetUsd: Math.max(0, room.usd) },
  };
}

async function readProposals(db: Db, repositoryId: number, { shelf, below }: z.output<typeof backlogQuery>) {
  const isProposed = eq(proposals.state, "proposed");
  const filters = {
    changes: and(isProposed, eq(proposals.shelf, "changes")),
    work: eq(proposals.isWork, true),
    vulnerabilities: and(isProposed, eq(proposals.shelf, "vulnerabilities")),
    accepted: eq(proposals.state, "accepted"),
  };
  const tally = (name: keyof typeof filters) => sql`count(*) filter (where ${filters[name]})`.mapWith(Number);
  const [counts = { changes: 0, work: 0, vulnerabilities: 0, accepted: 0 }] = await db
    .select({
      changes: tally("changes"),
      work: tally("work"),
      vulnerabilities: tally("vulnerabilities"),
      accepted: tally("accepted"),
    })
    .from(proposals)
    .innerJoin(pastIssues, isOfOpenIssue)
    .where(proposalsIn(repositoryId));

  const { number, triage, labelling } = proposals;
  const rows = await db
    .select({
      number,
      triage,
      labelling,
      title: pastIssues.title,
      body: pastIssues.body,
      labels: pastIssues.labels,
    })
    .from(proposals)
    .innerJoin(pastIssues, isOfOpenIssue)
    .where(and(proposalsIn(repositoryId), filters[shelf], below ? lt(number, below) : undefined))
    .orderBy(desc(number))
    .limit(pageSize + 1);
  const shown = rows.slice(0, pageSize).map(({ labelling, ...row }) => ({ ...row, add: labelling.add }));
  return { shelf, counts, proposals: shown, next: rows.length > pageSize ? shown.at(-1)?.number : undefined };
}
