/** Fixtures for a whole Docket: real Postgres, git and sandboxes, with GitHub and the model faked at the wire. */
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { and, eq, isNotNull, sql } from "drizzle-orm";
import pg from "pg";
import { test as base, inject } from "vitest";
import { histories } from "#db/history-schema.ts";
import { cases, deliveries } from "#db/schema.ts";
import { startGitHub } from "#demo/github/server.ts";
import { listen } from "#demo/listen.ts";
import { startModel } from "#demo/model/server.ts";
import { json, nextOf, purposeOf, triageOf } from "#demo/playbook.ts";
import { readFacts, readLog } from "#lib/cases/log.ts";
import { readEnv } from "#lib/config/env.ts";
import { receiveWebhook } from "#lib/intake/webhook.ts";
import { dueJobs, runJob } from "#lib/jobs/jobs.ts";
import { createDocket, openDatabase } from "#lib/runtime.ts";
import { files } from "./library.ts";

export async function createDatabase() {
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  const client = new pg.Client(`${inject("postgresUrl")}/postgres`);
  await client.connect();
  await client.query(`create database ${name}`);
  await client.end();
  return `${inject("postgresUrl")}/${name}`;
}

export const test = base.extend({
  async directory({}, use) {
    const directory = mkdtempSync(join(tmpdir(), "docket-test-"));
    await use(directory);
    execFileSync("chmod", ["-R", "u+rwX", directory]);
    rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
  },

  async database({}, use) {
    const url = await createDatabase();
    const { db, close } = await openDatabase(readEnv({ DATABASE_URL: url, ...inject("driver") }));
    await use({ db, url });
    await close();
  },

  async github({ directory }, use) {
    const github = await startGitHub({ directory: join(directory, "github") });
    await use(github);
    await github.close();
  },

  /** Set `author` to the replies, in order. Each of the others answers one of Docket's prompts. */
  async model({}, use) {
    const script = {
      author: [],
      triage: () => json(triageOf("abs is wrong for negative numbers.")),
      comparison: () => json({ reason: "It is the reported call.", matches: true }),
      screen: () => json({ findings: [] }),
      screened: [],
      /** The requests of every other kind. */
      asked: [],
      /** Everything but its own replies that the author had been shown by its last request. */
      heard: () =>
        script.asked
          .findLast((request) => purposeOf(request) === "author")
          .messages.filter(({ role }) => role !== "assistant")
          .map(({ text }) => text)
          .join("\n"),
    };
    const server = await startModel((request) => {
      const purpose = purposeOf(request);
      (purpose === "screen" ? script.screened : script.asked).push(request);
      const answer = script[purpose];
      const turn = Array.isArray(answer)
        ? (nextOf(answer, request) ?? { text: "I have no more to say." })
        : answer;
      return typeof turn === "function" ? turn(request) : turn;
    });
    await use(Object.assign(script, { url: server.url, requests: server.requests }));
    await server.close();
  },

  async variables({ directory, database, github, model }, use) {
    await use({
      ...github.env,
      ...inject("driver"),
      DATABASE_URL: database.url,
      DOCKET_DATA_DIR: join(directory, "data"),
      DOCKET_MODEL: "anthropic/claude-sonnet-5-5",
      DOCKET_MODEL_BASE_URL: model.url,
    });
  },

  /** Nothing runs until `settle` is called, so a test chooses the order of things. */
  async docket({ database: { db }, github, variables }, use) {
    const docket = createDocket(readEnv(variables), db, async () => {});
    const server = await listen((request) => receiveWebhook(docket, request));
    github.webhookUrl = server.url;
    const caseOf = async ({ number }, track = "fix") =>
      (
        await db
          .select()
          .from(cases)
          .where(and(eq(cases.subject, number), eq(cases.track, track)))
      )[0];

    await use(
      Object.assign(docket, {
        webhookUrl: server.url,
        caseOf,
        advance: async (issue) => runJob(docket, { name: "advance", caseId: (await caseOf(issue)).id }),
        statusOf: async (issue, track) => (await caseOf(issue, track))?.status,
        factsOf: async (issue, track) => readFacts(db, (await caseOf(issue, track)).id),
        logOf: async (issue, track) => readLog(db, (await caseOf(issue, track)).id),
        outcomes: async () =>
          (await db.select().from(deliveries).orderBy(deliveries.id)).map(({ outcome }) => outcome),
        /** Brings the histories up to date, skipping the waits between imports and between lessons. */
        async catchUp() {
          await db.update(histories).set({ dueAt: sql`now()`, learnedAt: null });
          for (const job of await dueJobs(docket)) if (job.name === "history") await runJob(docket, job);
        },
        /** Runs all work to its end, skipping the back-off after failures. */
        async settle() {
          for (let round = 0; round < 100; round++) {
            await github.idle();
            await db.update(deliveries).set({ dueAt: sql`now()` }).where(sql`${deliveries.dueAt} > now()`);
            await db
              .update(cases)
              .set({ dueAt: sql`now()` })
              .where(and(isNotNull(cases.dueAt), sql`${cases.failures} > 0`));
            const [first, ...rest] = await dueJobs(docket);
            if (!first) return;
            await Promise.all(
              (first.name === "deliveries" ? [first] : [first, ...rest]).map((job) => runJob(docket, job)),
            );
          }
          const errors = await db.select({ error: cases.lastError }).from(cases);
          throw new Error(`The work never ends: ${JSON.stringify([errors, await docket.outcomes()])}`);
        },
      }),
    );
    await server.close();
    for (const name of await docket.sandboxes.list()) await docket.sandboxes.destroy(name);
  },

  async repo({ github, docket: _ }, use) {
    await use(await github.createRepo({ name: "library", files, labels: ["bug", "enhancement", "maths"] }));
  },
});

export const settings = (yaml) => ({ files: { ".github/docket.yml": yaml } });

/** Every request that could have changed something on GitHub. */
export const writesTo = (github) =>
  github.requests.filter(
    ({ method, path }) => method !== "GET" && !/access_tokens|git-upload-pack|graphql/.test(path),
  );
