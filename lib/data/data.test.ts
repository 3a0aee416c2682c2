import { cpSync, globSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { execa } from "execa";
import { expect, onTestFinished } from "vitest";
import { query, readTables } from "#db/catalogue.ts";
import { openEmbedded } from "#db/embedded.ts";
import { cases, deliveries, repositories } from "#db/schema.ts";
import { createToken } from "#lib/auth/tokens.ts";
import { readEnv } from "#lib/config/env.ts";
import { reconcile } from "#lib/jobs/jobs.ts";
import { createDocket, openDatabase } from "#lib/runtime.ts";
import { readCase } from "#lib/views/case.ts";
import { createDatabase, test } from "#testing/docket.ts";
import { files, report } from "#testing/library.ts";
import { openDocketsPull } from "#testing/pulls.ts";
import { backUp } from "./backup.ts";
import { forgetRepository } from "./forget.ts";
import { restore } from "./restore.ts";
import { applyRetention } from "./retention.ts";

const journal = JSON.parse(readFileSync("db/migrations/meta/_journal.json", "utf8"));
const newestSample = `db/samples/${journal.entries.at(-1).tag}.gz`;
const slow = { timeout: 300_000 };
const awkward = 'NUL \0, line separator \u2028, 😀, \\x00 and "quotes"';

/** Every row of every table, as Postgres writes it. */
async function contentsOf(db) {
  const contents = {};
  for (const { name } of await readTables(db)) {
    const rows = await db.transaction(async (tx) => {
      await tx.execute(sql`set local timezone = 'UTC'`);
      return query(tx, sql`select t::text as row from ${sql.identifier(name)} t`);
    });
    contents[name] = rows.map(({ row }) => row).sort();
  }
  return contents;
}

const countsOf = async (db) =>
  Object.fromEntries(Object.entries(await contentsOf(db)).map(([name, rows]) => [name, rows.length]));

async function open(env) {
  const { db, close } = await openDatabase(env, { migrations: false });
  onTestFinished(close);
  return db;
}

async function restored(file, migrations = undefined) {
  const env = readEnv({ DATABASE_URL: await createDatabase() });
  const counts = await restore(env, file, migrations);
  return { env, counts, db: await open(env) };
}

test(
  "a whole case is restored exactly, and its repository is deleted without a trace",
  slow,
  async ({ docket, github, repo, model, directory }) => {
    const { db } = docket;
    const other = await github.createRepo({ name: "other", files, private: true });
    await other.openIssue({ ...report, body: awkward });
    await docket.settle();
    await reconcile(docket);
    await createToken(db, { login: "maintainer", id: 1 }, "sample", 1);
    const { pull } = await openDocketsPull({ repo, docket, model });
    await pull.merge();
    await docket.settle();

    const file = join(directory, "backup.gz");
    await backUp(db, file);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    await expect(backUp(db, file)).rejects.toThrow("exists already");
    const copy = await restored(file);
    expect(await contentsOf(copy.db)).toEqual(await contentsOf(db));
    // An identity that started again would collide.
    await copy.db.insert(deliveries).values({ guid: "next", event: "ping", body: Buffer.from("{}") });
    if (process.env.WRITE_SAMPLE) cpSync(file, newestSample);

    const caches = () =>
      globSync("workspaces/{mirrors,snapshots,downloads}/*", { cwd: docket.env.DOCKET_DATA_DIR });
    const before = await contentsOf(db);
    expect(await forgetRepository(docket, "Demo-Org/Library", false)).toMatchObject({
      cases: 1,
      isInstalled: true,
    });
    expect(await contentsOf(db)).toEqual(before);
    expect(caches().length).toBeGreaterThan(1);

    await forgetRepository(docket, "demo-org/library", true);
    await reconcile(docket);
    await docket.settle();
    const after = await contentsOf(db);
    const traces = [`${repo.id}`, "library", "negative.test"].flatMap((text) => [
      text,
      Buffer.from(text).toString("hex"),
    ]);
    expect(
      Object.values(after)
        .flat()
        .filter((row) => traces.some((trace) => row.includes(trace))),
    ).toEqual([]);
    expect(after).toMatchObject({ messages: [], checkpoints: [], candidates: [], audit: [] });
    expect(after.cases).toEqual(before.cases.filter((row) => row.includes(`${other.id}`)));
    expect(caches()).toEqual([]);
    const others = (rows) => rows.filter((row) => row.includes(`${other.id}`));
    expect(others(after.deliveries)).toEqual(others(before.deliveries));
    expect(others(after.deliveries)).not.toEqual([]);
  },
);

test.for(globSync("db/samples/*.gz"))("%s opens whole under today's migrations", async (file) => {
  const { db, counts } = await restored(file);
  expect(await countsOf(db)).toMatchObject(counts);
  const rows = await db
    .select()
    .from(cases)
    .innerJoin(repositories, sql`${repositories.id} = ${cases.repositoryId}`)
    .orderBy(cases.id);
  const [reported, fixed] = await Promise.all(
    rows.map((each) => readCase(db, { row: each.cases, repository: each.repositories })),
  );
  expect(reported.report.body).toBe(awkward);
  expect(fixed).toMatchObject({ status: "merged", verdict: "proven" });
  expect(JSON.stringify(fixed.transcript)).toContain("Math.abs");
});

test("a backup's rows are loaded before a later migration runs", async ({ directory }) => {
  cpSync("db/migrations", directory, { recursive: true });
  const later = { ...journal.entries.at(-1), tag: "later", when: journal.entries.at(-1).when + 1 };
  writeFileSync(
    join(directory, "meta/_journal.json"),
    JSON.stringify({ entries: [...journal.entries, later] }),
  );
  writeFileSync(
    join(directory, "later.sql"),
    "alter table cases rename title to heading; update cases set heading = upper(heading)",
  );
  const { db } = await restored(newestSample, directory);
  expect(await query(db, sql`select distinct heading from cases`)).toEqual([{ heading: "ABS(-1) IS -1" }]);

  await backUp(db, join(directory, "later.gz"));
  await expect(restored(join(directory, "later.gz"))).rejects.toThrow(
    "a schema that this version of Docket does not know",
  );
});

test("a restore changes nothing if the file is damaged, or the database in use", async ({
  database,
  directory,
}) => {
  const env = readEnv({ DATABASE_URL: database.url });
  const [empty, cut] = [await contentsOf(database.db), join(directory, "cut.gz")];
  writeFileSync(cut, readFileSync(newestSample).subarray(0, -4));
  for (const file of [cut, "README.md", "missing.gz", directory])
    await expect(restore(env, file)).rejects.toThrow(`${file} cannot be read as a whole backup`);
  expect(await contentsOf(database.db)).toEqual(empty);

  await restore(env, newestSample);
  const full = await contentsOf(database.db);
  await expect(restore(env, newestSample)).rejects.toThrow("holds data already");
  expect(await contentsOf(database.db)).toEqual(full);
});

test(
  "the commands restore into the embedded database, and move it to a server",
  slow,
  async ({ directory, database }) => {
    const docket = (env, ...args) =>
      execa("node", ["cli/main.ts", ...args], { env: { DOCKET_DATA_DIR: directory, ...env } });
    await expect(docket({}, "backup", join(directory, "nothing.gz"))).rejects.toThrow(
      "There is no database in",
    );
    await docket({}, "restore", newestSample);
    expect((await docket({ DATABASE_URL: database.url }, "move")).stdout).toContain("cases: 2");
    expect(await contentsOf(database.db)).toEqual(await contentsOf((await restored(newestSample)).db));
    await expect(openEmbedded(directory, undefined)).rejects.toThrow(
      "This data was moved to a Postgres server.",
    );
  },
);

test("retention deletes the transcripts and deliveries of old work, and nothing else", async () => {
  const { db, env } = await restored(newestSample);
  const retain = async (days) => {
    await applyRetention(
      createDocket(readEnv({ ...env.variables, DOCKET_RETENTION_DAYS: days }), db, async () => {}),
    );
    return countsOf(db);
  };
  const all = await countsOf(db);
  expect(Math.min(all.messages, all.checkpoints)).toBeGreaterThan(0);
  await db.execute(sql`update cases set status_since = now() - interval '40 days';
    update deliveries set received_at = now() - interval '40 days';
    update deliveries set due_at = now() where id = 1`);
  expect([await retain(""), await retain("60")]).toEqual([all, all]);

  const setStatus = (status, group) => db.update(cases).set({ status, group });
  for (const [status, group] of [
    ["ready-for-review", "ready-for-review"],
    ["cancelled", "done"],
  ]) {
    await setStatus(status, group);
    expect(await retain("30")).toEqual({ ...all, deliveries: 1 });
  }
  await setStatus("merged", "done");
  expect(await retain("30")).toEqual({ ...all, deliveries: 1, messages: 0, checkpoints: 0 });
});
