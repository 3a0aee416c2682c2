/** A mark that only a periodic job moves, which shows from any process that the job engine runs. */
import { eq, sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { marks } from "#db/schema.ts";

const name = "heartbeat";

export async function recordHeartbeat({ db }: { db: Db }): Promise<void> {
  const at = sql`now()`;
  await db.insert(marks).values({ name, at }).onConflictDoUpdate({ target: marks.name, set: { at } });
}

export async function secondsSinceHeartbeat(db: Db): Promise<number | undefined> {
  const seconds = sql`extract(epoch from now() - ${marks.at})`.mapWith(Number);
  const [mark] = await db.select({ seconds }).from(marks).where(eq(marks.name, name));
  return mark && Math.round(mark.seconds);
}
