/** Made-up cases, a fifth in each group and all from the last six days, so that none is too old for a page. */
import { sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { rebuildSpending } from "#lib/costs/spending.ts";

const callsPerCase = 10;

const triage = { kind: "bug", severity: "medium", summary: "The value is lost.", reproducible: true };
const grounds = { source: "model", confidence: 0.9, isSure: true, similar: [], areas: [] };
const triaged = { type: "triaged", triage: { ...triage, ...grounds }, labels: [], seen: 0 };

export async function makeCases(db: Db, count: number): Promise<void> {
  await db.execute(sql`
    with kinds (kind, status, "group", need, verdict) as (values
      (0, 'awaiting-approval', 'needs-maintainer', 'approval', null),
      (1, 'handed-off', 'needs-maintainer', 'hand-off', 'reproduced'),
      (2, 'ready-for-review', 'ready-for-review', 'review', 'proven'),
      (3, 'ready-for-review', 'ready-for-review', 'review', 'proven'),
      (4, 'fixing', 'working', null, 'reproduced'),
      (5, 'reproducing', 'working', null, null),
      (6, 'awaiting-reporter', 'waiting', null, null),
      (7, 'awaiting-reporter', 'waiting', null, null),
      (8, 'merged', 'done', null, 'proven'),
      (9, 'not-reproduced', 'done', null, 'not-reproduced'))
    insert into cases (repository_id, subject, issue, track, title, status, "group", need, verdict, listed,
      created_at, status_since, approved_at, reproduced_at, proven_at, merged_at)
    select ids[1 + n / 10 % cardinality(ids)], n, n, 'fix', 'The option --flag-' || n || ' loses its value',
      status, "group", need, verdict, true, at, at + interval '1 hour',
      case when kind > 0 then at + interval '5 minutes' end,
      case when verdict in ('reproduced', 'proven') then at + interval '9 minutes' end,
      case when verdict = 'proven' then at + interval '14 minutes' end,
      case when status = 'merged' then at + interval '1 hour' end
    from generate_series(1, ${count}::int) n
    join kinds on kind = n % 10,
    (select array_agg(id) as ids from repositories) served,
    lateral (select now() - interval '2 hours' - interval '6 days' * (1 - n::float / ${count}::int) as at) opened
    order by n`);

  await db.execute(sql`
    insert into events (case_id, data)
    select id, data from cases, lateral (values
      (1, json_build_object('type', 'reported', 'issue', issue, 'at', '', 'report',
        json_build_object('title', title, 'body', repeat('I expect the value to be kept. ', 20), 'author', 'reporter'))),
      (2, ${JSON.stringify(triaged)}::json),
      (3, json_build_object('type', 'handed-off', 'cause', 'author', 'detail', 'The fix is a design choice.'))
    ) logged (place, data)
    where place < 3 or status = 'handed-off'
    order by id, place`);

  await db.execute(sql`
    insert into ledger (repository_id, case_id, purpose, model, input_tokens, cache_read_tokens, output_tokens, usd,
      estimated, created_at)
    select repository_id, id, (array['triage', 'screen', 'comparison', 'author'])[least(call, 4)],
      case when call < 3 then 'made-up/small' else 'made-up/large' end, 900, 6000, 300, 0.002 * call, false, created_at
    from cases, generate_series(1, ${callsPerCase}::int) as call`);
  await rebuildSpending(db);
}
