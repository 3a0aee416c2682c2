/** An installation that has run for a while. Case 1 is a long one, and the first repository has the backlog. */
import { eq, sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { histories } from "#db/history-schema.ts";
import { cases } from "#db/schema.ts";
import { makeCases } from "./made-cases.ts";
import { makeHistory, readTexts } from "./made-issues.ts";

/** Everything that grows with use is `scale` times its size in a small installation. Returns case 1's repository. */
export async function makeInstallation(db: Db, scale: number): Promise<number> {
  await makeCases(db, 500 * scale);
  await makeRecords(db, 1000 * scale);
  await makeLongCase(db, 50 * scale);
  const [{ repositoryId } = { repositoryId: 0 }] = await db.select().from(cases).where(eq(cases.id, 1));
  await makeBacklog(db, repositoryId, 500 * scale);
  await db.execute("vacuum analyze");
  return repositoryId;
}

/** Handled deliveries, sent writes and audit entries, spread over the cases. */
async function makeRecords(db: Db, count: number): Promise<void> {
  const spread = sql`generate_series(1, ${count}::int) n join cases on cases.id = 1 + n % (select count(*) from cases)`;
  await db.execute(sql`
    insert into deliveries (guid, event, repository_id, body, due_at, outcome, received_at)
    select n, 'issues', repository_id, ('{"action":"edited","text":"' || repeat(md5(n::text), 40) || '"}')::bytea,
      null, 'Recorded the edit.', now() - interval '60 days' * (1 - n::float / ${count}::int)
    from ${spread}`);
  await db.execute(sql`
    insert into intents (case_id, key, write, untrusted, state)
    select cases.id, n, json_build_object('kind', 'progress', 'on', subject, 'body', repeat('A line. ', 60)), '[]', 'sent'
    from ${spread}`);
  await db.execute(sql`
    insert into audit (by, via, words, repository_id, case_id)
    select 'maintainer', 'GitHub', 'approved a fix', repository_id, cases.id from ${spread}`);
}

/** As many events and messages as `length`, a checkpoint for every fifth, and a candidate with a line for each. */
async function makeLongCase(db: Db, length: number): Promise<void> {
  const lines = Array.from({ length }, (_, at) => `+  const value${at} = parse(input, ${at});\n`);
  const heading = "diff --git a/parse.js b/parse.js\n--- a/parse.js\n+++ b/parse.js";
  const patch = Buffer.from(`${heading}\n@@ -0,0 +1,${length} @@\n${lines.join("")}`);
  const report = { title: "A long case", body: "", author: "reporter" };
  const opening = [
    { type: "approved", goal: "fix", by: "maintainer", via: "console", at: "", report },
    { type: "started", commit: "0".repeat(40), branch: "main" },
    { type: "sealed", candidate: { id: 1, purpose: "check", paths: ["parse.js"] }, seen: 0 },
  ];
  const comment = {
    type: "commented",
    by: "reporter",
    role: "reporter",
    body: "It still fails. ".repeat(20),
  };
  const handOff = { type: "handed-off", cause: "author", detail: "It needs a design." };
  const log = [...opening, ...Array.from({ length }, () => comment), handOff];
  const said = {
    role: "assistant",
    content: "The parser drops the value, so I will run its tests. ".repeat(20),
  };
  await db.execute(sql`
    insert into events (case_id, data) select 1, data from json_array_elements(${JSON.stringify(log)}::text::json) data`);
  await db.execute(sql`
    insert into messages (case_id, run_id, message, created_at)
    select 1, 1, ${JSON.stringify(said)}::text::json, now() - interval '1 hour' from generate_series(1, ${length}::int)`);
  await db.execute(sql`
    insert into checkpoints (case_id, origin_id, tree, patch)
    select 1, 1, n, ${patch.subarray(0, 1500)} from generate_series(1, ${length / 5}::int) n`);
  await db.execute(sql`insert into candidates (case_id, patch, files) values (1, ${patch}, '[]')`);
}

/** A history whose dry run is over, with a proposal for every issue. */
async function makeBacklog(db: Db, repositoryId: number, size: number): Promise<void> {
  await makeHistory(db, repositoryId, readTexts([]), size);
  await db.execute(sql`
    insert into proposals (repository_id, number, triage, labelling, shelf, is_work, is_by_model, state)
    select repository_id, number, (select data -> 'triage' from events where data ->> 'type' = 'triaged' limit 1),
      '{"add":["bug"],"rivals":[]}', 'changes', true, false, 'proposed'
    from past_issues`);
  const backlog = { by: "maintainer", withModel: false, total: size, done: size, below: 0, isOver: true };
  await db
    .update(histories)
    .set({ backlog, dueAt: null, isStale: false, importedUntil: new Date().toISOString() });
}
