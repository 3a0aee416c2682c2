/** Deliveries that arrive together are stored by one statement, which costs little more than one for each would. */
import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import type { Db } from "#db/connect.ts";
import { deliveries } from "#db/schema.ts";

type Row = typeof deliveries.$inferInsert;
type Batch = { rows: Row[]; stored: Promise<Set<string>> };

const gathering = new WeakMap<Db, Batch>();
const mostRows = 100;
const about = z.object({ repository: z.object({ id: z.int() }) });

/** Resolves once it is committed, and says whether it was new. */
export async function storeDelivery(db: Db, delivery: Row, payload: unknown): Promise<boolean> {
  const open = gathering.get(db);
  const { rows, stored } = open && open.rows.length < mostRows ? open : startBatch(db);
  rows.push({ ...delivery, repositoryId: about.safeParse(payload).data?.repository.id });
  return (await stored).delete(delivery.guid);
}

function startBatch(db: Db): Batch {
  const rows: Row[] = [];
  const stored = setImmediate().then(async () => {
    if (gathering.get(db)?.rows === rows) gathering.delete(db);
    const added = await db
      .insert(deliveries)
      .values(rows)
      .onConflictDoNothing()
      .returning({ guid: deliveries.guid });
    return new Set(added.map(({ guid }) => guid));
  });
  gathering.set(db, { rows, stored });
  return { rows, stored };
}
