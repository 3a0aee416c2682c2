/** Deliveries that arrive together are stored by one statement, which costs little more than one for each would. */
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { Db } from "#db/connect.ts";
import { deliveries } from "#db/schema.ts";

type Row = typeof deliveries.$inferInsert;
type Batch = { rows: Row[]; stored: Promise<Set<string>> };

declare global {
  // Next.js gives the route and the job runner their own copies of a module.
  var deliveryStoredAt: number | undefined;
}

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
    globalThis.deliveryStoredAt = performance.now();
    return new Set(added.map(({ guid }) => guid));
  });
  gathering.set(db, { rows, stored });
  return { rows, stored };
}

/**
 * Waits for a gap between deliveries, or a quarter of a second. In a burst, storing comes before handling,
 * as GitHub waits only ten seconds and never tries again.
 */
export async function lull(): Promise<void> {
  const isBurst = () => performance.now() - (globalThis.deliveryStoredAt ?? -Infinity) < 60;
  for (const end = performance.now() + 250; isBurst() && performance.now() < end; ) await sleep(20);
}
