/**
 * What a long case costs for each turn: bytes written to the database, and how much of each request a
 * provider can read from its cache. The engine and Anthropic's provider code are real; the model is a script.
 */
import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { execa } from "execa";
import { z } from "zod";
import type { Db } from "#db/connect.ts";
import { triageOf } from "#demo/playbook.ts";
import { readEnv } from "#lib/config/env.ts";
import { runCase, withTemporaryDatabase } from "#lib/local/case.ts";
import { atCheckout, emptyForge } from "#lib/local/forge.ts";
import { withOverrides } from "#lib/local/overrides.ts";
import { localSandboxes } from "#lib/sandbox/local.ts";
import { inScratch, median, report } from "./compare.ts";

type Call = { name: string; input: object };
type Turn = { body: string; rowBytes: number; walBytes: number };

const bug = { title: "A verdict is wrong", body: "It says flaky, and I expect proven.", author: "reporter" };

/** Adds up every row that is inserted or updated, in a setting, which is itself written nowhere. */
async function countWrites(db: Db): Promise<void> {
  await db.execute(sql`select set_config('bench.bytes', '0', false)`);
  await db.execute(sql`create function count_row() returns trigger language plpgsql as $$ begin
    perform set_config('bench.bytes', (current_setting('bench.bytes')::bigint + pg_column_size(new))::text, false);
    return new; end $$`);
  await db.execute(sql`do $$ declare name text; begin
    for name in select tablename from pg_tables where schemaname = 'public' loop
      execute format('create trigger counted before insert or update on %I for each row execute function count_row()', name);
    end loop; end $$`);
}

async function written(db: Db) {
  const [totals] = await db
    .select({
      rowBytes: sql`current_setting('bench.bytes')`.mapWith(Number),
      walBytes: sql`pg_current_wal_insert_lsn() - '0/0'`.mapWith(Number),
    })
    .from(sql`(select) as nothing`);
  return totals ?? { rowBytes: Number.NaN, walBytes: Number.NaN };
}

const wire = z.object({
  tools: z.array(z.unknown()).optional(),
  system: z.unknown(),
  messages: z.array(z.unknown()),
});

/** Runs a case in which the author makes these calls, and gives what it had sent and stored at each. */
function record(scratch: string, folder: string, commit: string, calls: Call[]): Promise<Turn[]> {
  return withTemporaryDatabase(scratch, async (db) => {
    await countWrites(db);
    const turns: Turn[] = [];
    globalThis.fetch = async (_, request) => {
      const body = String(request?.body);
      const isAuthor = body.includes('"name":"hand_off"');
      const call = calls[turns.length] ?? { name: "hand_off", input: { reason: "The script has ended." } };
      if (isAuthor) turns.push({ body, ...(await written(db)) });
      const content = isAuthor
        ? [{ type: "tool_use", id: `toolu_${String(turns.length).padStart(24, "0")}`, ...call }]
        : [{ type: "text", text: JSON.stringify(triageOf(bug.title)) }];
      const usage = { input_tokens: 100, output_tokens: 100 };
      return Response.json({
        type: "message",
        content,
        stop_reason: isAuthor ? "tool_use" : "end_turn",
        usage,
      });
    };

    const env = readEnv({ DOCKET_MODEL: "anthropic/claude-sonnet-5-5", DOCKET_MODEL_API_KEY: "unused" });
    const machine = { env, db, sandboxes: localSandboxes(join(scratch, "cache")), name: "bench", say() {} };
    const checkout = { name: "sample", gitDir: folder, branch: "main", commit, settings: Buffer.of() };
    const forge = withOverrides(atCheckout(emptyForge, checkout), {});
    const { failure, facts } = await runCase(machine, { forge, number: 1, report: bug }, "fix");
    if (turns.length <= calls.length)
      throw new Error(`The case ended early: ${failure ?? facts.handOff?.detail}`);
    return turns;
  });
}

function repeatedShare(bodies: string[]): string {
  const requests = bodies.map((body) => Buffer.from(body));
  const shares = requests.slice(1).map((request, index) => {
    const differsAt = request.findIndex((byte, at) => byte !== requests[index]?.[at]);
    return differsAt === -1 ? 1 : differsAt / request.length;
  });
  return `${((100 * shares.reduce((sum, share) => sum + share)) / shares.length).toFixed(1)}%`;
}

/** Anthropic caches tools, then the system prompt, then messages, and a mark is no part of the content. */
function asCached(body: string): string {
  const { tools, system, messages } = wire.parse(JSON.parse(body));
  return JSON.stringify([tools, system, messages], (key, value) =>
    key === "cache_control" ? undefined : value,
  );
}

function isMarked(body: string): boolean {
  const { system, messages } = wire.parse(JSON.parse(body));
  return [system, messages.at(-1)].every((part) =>
    JSON.stringify(part).includes('"cache_control":{"type":"ephemeral"'),
  );
}

await inScratch(async (scratch) => {
  // Docket's own proof rules stand in for a project, so that files and searches have lifelike sizes.
  const folder = join(scratch, "repository");
  cpSync(join(import.meta.dirname, "../lib/proof"), join(folder, "src"), { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "name": "sample", "version": "1.0.0" }');
  const start = `git init -q && git add -A &&
    git -c user.name=Bench -c user.email=bench@example.com commit -qm Start && git rev-parse HEAD`;
  const { stdout: commit } = await execa("bash", ["-c", start], { cwd: folder });

  const sources = readdirSync(join(folder, "src")).filter((name) => /^[\w-]+\.ts$/.test(name));
  const lifelike = sources.slice(0, 10).flatMap((name) => [
    { name: "read", input: { path: `src/${name}` } },
    { name: "search", input: { pattern: `/${name}` } },
    { name: "bash", input: { command: `echo '// Checked.' >> src/${name} && git diff src/${name}` } },
  ]);
  const bodies = (await record(scratch, folder, commit, lifelike.slice(0, 29))).map(({ body }) => body);
  const kilobytes = (body = "") => `${Math.round(Buffer.byteLength(body) / 1000)} KB`;
  report(
    [`${bodies.length} requests, from ${kilobytes(bodies[0])} to ${kilobytes(bodies.at(-1))}`, ""],
    [
      ["Repeats the last request, in the order that is cached", repeatedShare(bodies.map(asCached))],
      ["Repeats the last request, from the first byte of the HTTP body", repeatedShare(bodies)],
      [
        "Requests with cache marks on the system prompt and the last message",
        `${bodies.filter(isMarked).length}`,
      ],
    ],
  );

  // Each turn does the same amount of work, so any growth is the engine's.
  const alike = Array.from({ length: 205 }, (_, turn) => ({
    name: "write",
    input: { path: `notes/${1000 + turn}.txt`, content: `Turn ${1000 + turn} wrote this line.\n`.repeat(10) },
  }));
  const turns = await record(scratch, folder, commit, alike);
  const around = (turn: number, measure: "rowBytes" | "walBytes") => {
    const totals = turns.slice(turn - 6, turn + 6).map((each) => each[measure]);
    return median(totals.slice(1).map((total, index) => total - (totals[index] ?? Number.NaN)));
  };
  const row = (name: string, measure: "rowBytes" | "walBytes") => [
    name,
    ...[20, 200].map((turn) => `${around(turn, measure)}`),
    `${(around(200, measure) / around(20, measure)).toFixed(2)}×`,
  ];
  console.log();
  report(
    ["Bytes for each turn", "Turn 20", "Turn 200", "Ratio"],
    [row("Rows inserted and updated", "rowBytes"), row("Write-ahead log", "walBytes")],
  );
});
