/** The built app on a database that a benchmark has filled, with a maintainer signed in. Run `next build` first. */
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { request } from "@playwright/test";
import type { Db } from "#db/connect.ts";
import { startGitHub } from "#demo/github/server.ts";
import { saveRepository } from "#lib/cases/repositories.ts";
import { readEnv } from "#lib/config/env.ts";
import { createDocket, openDatabase } from "#lib/runtime.ts";
import { runDocket } from "../e2e/server.ts";

export type Served = Awaited<ReturnType<typeof serve>>;

const fiveNames = ["parser", "router", "logger", "cli", "docs"];

export async function serve(folder: string, fill: (db: Db) => Promise<unknown>, repositoryNames = fiveNames) {
  const github = await startGitHub({ directory: join(folder, "github") });
  github.rateLimit.perHour = 1_000_000;
  const settings = {
    ...github.env,
    AUTH_SECRET: randomBytes(32).toString("hex"),
    DOCKET_OPERATORS: String(github.accountId("maintainer")),
    DOCKET_DATA_DIR: join(folder, "data"),
  };
  const env = readEnv(settings);
  const database = await openDatabase(env);
  const { forge } = createDocket(env, database.db, async () => {});
  // Docket would find these deliveries in the list, and handle them during the measurement.
  github.holdWebhooks();
  for (const name of repositoryNames) {
    const { id, installationId = 0 } = await github.createRepo({ name, files: { "README.md": name } });
    await saveRepository(
      database.db,
      await forge({ id, installationId, owner: "demo-org", name }).describe(),
    );
  }
  await github.releaseWebhooks(() => []);
  await fill(database.db);
  await database.close();

  const docket = await runDocket("start", settings);
  await using client = await request.newContext({ baseURL: docket.url });
  const authorize = await client.post("/api/auth/signin/github", { form: { callbackUrl: "/api/health" } });
  await client.post(authorize.url(), { form: { login: "maintainer" }, failOnStatusCode: true });
  const session = await client.storageState();
  const cookie = session.cookies.map(({ name, value }) => `${name}=${value}`).join("; ");

  return {
    url: docket.url,
    github,
    settings,
    session,
    cookie,
    async read(path: string): Promise<string> {
      const response = await fetch(docket.url + path, { headers: { cookie }, redirect: "error" });
      if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
      return response.text();
    },
    async [Symbol.asyncDispose]() {
      await docket.stop();
      await github.close();
    },
  };
}
