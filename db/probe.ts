import { sql } from "drizzle-orm";
import { query } from "./catalogue.ts";
import type { Db } from "./connect.ts";
import { deliveries } from "./schema.ts";

/**
 * Throws unless a delivery could be stored. A small row would still fit in a page that a full disk already holds. So
 * this makes Postgres spill to a temporary file, which takes new blocks and leaves nothing to vacuum.
 */
export function probeStorage(db: Db): Promise<void> {
  return db.transaction(async (tx) => {
    await tx.select({ id: deliveries.id }).from(deliveries).limit(1);
    await tx.execute(sql`set local work_mem = '64kB'`);
    const [found] = await query<{ isReadOnly: boolean }>(
      tx,
      sql`select count(*), current_setting('transaction_read_only')::boolean as "isReadOnly"
        from unnest(array_fill(repeat('x', 1000), array[256]))`,
    );
    if (found?.isReadOnly) throw new Error("The database is read-only.");
  });
}
