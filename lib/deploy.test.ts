import { sql } from "drizzle-orm";
import { execa } from "execa";
import { describe, expect, inject, onTestFinished, test, vi } from "vitest";
import { getDocket } from "#app/docket.ts";
import { deliveries } from "#db/schema.ts";
import { readEnv } from "#lib/config/env.ts";
import { createDatabase } from "#testing/docket.ts";
import { migrateAtDeploy } from "./deploy.ts";
import { openDatabase } from "./runtime.ts";

const onVercel = { VERCEL: "1", DOCKET_NEON_PROXY: inject("neonProxy") };
const preview = { VERCEL_ENV: "preview" };
const marked = { ...preview, DOCKET_PREVIEW_DATABASE: "own" };
const deploy = (url, more = {}) => migrateAtDeploy(readEnv({ ...onVercel, DATABASE_URL: url, ...more }));

async function open(url, more = {}) {
  const { db, close } = await openDatabase(readEnv({ ...onVercel, DATABASE_URL: url, ...more }));
  onTestFinished(close);
  return db;
}

const tablesOf = async (url) => (await open(url)).$count(sql`pg_tables`, sql`schemaname = 'public'`);

describe("through Neon's driver", () => {
  test("deploys at the same time migrate once, and a function never does", async () => {
    const url = await createDatabase();
    expect(await tablesOf(url)).toBe(0);
    await Promise.all([deploy(url), deploy(url), deploy(url), deploy(url)]);

    const { rows } = await (await open(url)).execute(
      sql`select count(*) from drizzle.__drizzle_migrations group by hash`,
    );
    expect(new Set(rows.map(({ count }) => count))).toEqual(new Set(["1"]));
  });

  test("a transaction keeps any bytes, or nothing, and a dropped connection is replaced", async () => {
    const url = await createDatabase();
    await deploy(url);
    const db = await open(url);
    const body = Buffer.from([0, 255, 10]);
    const store = (guid, then) =>
      db.transaction((tx) =>
        tx
          .insert(deliveries)
          .values({ guid, event: "issues", body })
          .then(() => then(tx)),
      );
    await store("kept", () => {});
    const hangUp = (tx) => tx.execute(sql`select pg_terminate_backend(pg_backend_pid())`);
    await expect(store("lost", hangUp)).rejects.toThrow();

    expect(db.constructor.name).toBe("NeonDatabase");
    expect(await db.select().from(deliveries)).toMatchObject([{ guid: "kept", body }]);
  });
});

describe("a preview", () => {
  test("migrates only a database that is marked as its own, on Vercel or off it", async () => {
    const url = await createDatabase();
    expect(await deploy(url, preview)).toContain("set DOCKET_PREVIEW_DATABASE=own");
    await open(url, { VERCEL: "", DOCKET_PREVIEW: "1" });
    expect(await tablesOf(url)).toBe(0);

    await deploy(url, marked);
    await deploy(url, marked);
    expect(await tablesOf(url)).toBeGreaterThan(0);
  });

  test("fails to deploy when the marked database is production's, and deploys on a copy of it", async () => {
    const url = await createDatabase();
    await deploy(url);
    const name = new URL(url).pathname.slice(1);
    await (await open(url.replace(name, "postgres"))).execute(
      sql.raw(`create database ${name}_copy template ${name}`),
    );
    const env = { ...onVercel, ...marked, DATABASE_URL: url };
    const build = await execa(process.execPath, ["scripts/migrate.ts"], { env, reject: false });

    expect([build.exitCode, build.stderr]).toEqual([
      1,
      expect.stringContaining("DATABASE_URL is production's"),
    ]);
    expect(await deploy(`${url}_copy`, marked)).toBe("The database is up to date.");
  });

  test("off Vercel, does not start on the database of a Docket that has run, under any address", async () => {
    const url = await createDatabase();
    for (const [name, value] of Object.entries({ DATABASE_URL: url, INNGEST_EVENT_KEY: "key" }))
      vi.stubEnv(name, value);
    onTestFinished(() => void vi.unstubAllEnvs());
    const asPreview = (address) => open(address, { ...marked, VERCEL: "", DOCKET_NEON_PROXY: "" });
    await asPreview(url);

    await getDocket();
    await (await globalThis.runningDocket).stop();
    globalThis.runningDocket = undefined;
    for (const address of [url, url.replace("127.0.0.1", "localhost")])
      await expect(asPreview(address)).rejects.toThrow("DATABASE_URL is production's");
  });
});

test("a deploy with no database yet has nothing to migrate", async () => {
  expect(await deploy("")).toContain("DATABASE_URL is not set");
});
