/** Workers on a Postgres of their own, between stand-ins that can be made to fail. */
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { startGitHub } from "#demo/github/server.ts";
import { startLinear } from "#demo/linear.ts";
import { listen } from "#demo/listen.ts";
import { startModel } from "#demo/model/server.ts";
import { readEnv } from "#lib/config/env.ts";
import { createDocket, openDatabase } from "#lib/runtime.ts";
import { startPostgres } from "../postgres.ts";
import { buildWorker } from "../workers.ts";

/** Postgres itself notes who took each lease, and each intent that is claimed while its case is cancelled. */
const witnesses = `
  create schema witness;
  create table witness.leases (case_id bigint, fence int, worker text);
  create table witness.late_claims (case_id bigint, write json);
  create function witness.lease() returns trigger language plpgsql as $$ begin
    insert into witness.leases values (new.id, new.lease_holder, current_setting('application_name'));
    return null; end $$;
  create function witness.claim() returns trigger language plpgsql as $$ begin
    insert into witness.late_claims select id, new.write from cases where id = new.case_id and status = 'cancelled';
    return null; end $$;
  create trigger witness after update of lease_holder on cases for each row execute function witness.lease();
  create trigger witness after update of state on intents for each row when (new.state = 'claimed')
    execute function witness.claim();`;

export async function startWorld({ directory, script, without, variables: more = {} }) {
  await using opened = new AsyncDisposableStack();
  const closing = (each) => opened.adopt(each, () => each.close());
  const postgres = opened.adopt(await startPostgres(), ({ stop }) => stop());
  const github = closing(await startGitHub({ directory: join(directory, "github") }));
  github.rateLimit.perHour = 10_000_000;
  const [model, linear] = [closing(await startModel(script)), closing(await startLinear())];
  const variables = {
    ...github.env,
    ...linear.env,
    DOCKET_LINEAR_REPOS: "demo-org/tickets",
    DATABASE_URL: `${postgres.url}/postgres`,
    DOCKET_DATA_DIR: join(directory, "data"),
    DOCKET_MODEL: "anthropic/claude-sonnet-5-5",
    DOCKET_MODEL_BASE_URL: model.url,
    DOCKET_LOG_LEVEL: "info",
    ...more,
  };
  const env = readEnv(variables);
  const { db } = closing(await openDatabase(env));
  await db.execute(witnesses);
  const docket = createDocket(env, db, async () => {});
  const startWorker = await buildWorker(directory, without);

  const workers = [];
  const living = () => workers.filter(({ isDead }) => !isDead);
  opened.defer(async () => {
    await Promise.all(workers.map((worker) => worker.kill()));
    for (const name of await docket.sandboxes.list()) await docket.sandboxes.destroy(name);
  });

  let turn = 0;
  const balancer = closing(
    await listen(async (request) => {
      const ready = living().filter(({ url }) => url);
      const { url } = ready[turn++ % ready.length] ?? {};
      const forwarded = { method: "POST", headers: request.headers, body: await request.bytes() };
      const answer = url && !world.dropsDelivery() && (await fetch(url, forwarded).catch(() => undefined));
      return new Response(null, { status: answer ? answer.status : 502 });
    }),
  );
  github.webhookUrl = balancer.url;

  const kept = opened.move();
  const world = {
    ...{ postgres, github, model, linear, docket, db, workers, living },
    dropsDelivery: () => false,
    rows: async (query) => (await db.execute(query)).rows,
    addWorker() {
      const name = `worker-${workers.length}`;
      const worker = startWorker({ ...variables, PGAPPNAME: name });
      workers.push(Object.assign(worker, { name }));
      return worker;
    },
    /** Spares the run the 30 s that a dead worker's leases last. */
    async expireLeasesOf({ name }) {
      await db.execute(sql`update cases set lease_until = now() from witness.leases
        where case_id = id and leases.fence = lease_holder and worker = ${name}`);
    },
    [Symbol.asyncDispose]: () => kept.disposeAsync(),
  };
  return world;
}
