import { eq, sql } from "drizzle-orm";
import { describe, expect, vi } from "vitest";
import { openEmbedded } from "#db/embedded.ts";
import { cases, intents } from "#db/schema.ts";
import { test as withServer } from "#testing/docket.ts";
import { seedCase } from "#testing/rows.ts";
import { cancelCase } from "./cancel.ts";
import { addIntents, claimIntent, nextIntent, settleIntent } from "./intents.ts";
import { acquireLease, LeaseLost } from "./lease.ts";
import { append, appendLocked, readLog } from "./log.ts";

const withPglite = withServer.extend({
  database: async ({}, use) => {
    const database = await openEmbedded(undefined, "db/migrations");
    await use(database);
    await database.close();
  },
});

const take = (db, id, onTakeover = async () => {}) => acquireLease(db, id, onTakeover);
const expire = (db, id) =>
  db.update(cases).set({ leaseUntil: sql`now() - interval '1 second'` }).where(eq(cases.id, id));
const rowOf = async (db, id) => (await db.select().from(cases).where(eq(cases.id, id)))[0];
const comment = (body) => ({ type: "commented", by: "maintainer", role: "maintainer", body });
const reply = (key, slot) => ({
  key,
  slot,
  write: { kind: "reply", on: 1, body: key, marker: key },
  untrusted: [],
});
const stop = { by: "maintainer", via: "console", at: "2030-01-01T00:00:00Z" };
const many = (count, action) => Promise.all(Array.from({ length: count }, (_, index) => action(index)));
const states = async (db) =>
  (await db.select().from(intents).orderBy(intents.id)).map(({ key, state }) => `${key} ${state}`);

describe("on a Postgres server", () => {
  withServer("of many workers, one gets the lease", async ({ database: { db } }) => {
    const id = await seedCase(db);
    const leases = await many(8, () => take(db, id));
    expect(leases.filter((lease) => lease !== "busy")).toHaveLength(1);
  });

  withServer("a worker that was replaced can neither commit nor release", async ({ database: { db } }) => {
    const id = await seedCase(db);
    const first = await take(db, id);
    await expire(db, id);
    let takeovers = 0;
    await take(db, id, async () => takeovers++);

    await expect(first.commit((tx, row) => appendLocked(tx, row, [comment("stale")]))).rejects.toThrow(
      LeaseLost,
    );
    await first.release({ seenEventId: 0, dueInMs: null });
    expect([takeovers, first.signal.aborted, await take(db, id)]).toEqual([1, true, "busy"]);
    expect(await readLog(db, id)).toHaveLength(1);
  });

  withServer(
    "no event is left unread, however appends and releases interleave",
    async ({ database: { db } }) => {
      const id = await seedCase(db);
      for (let round = 0; round < 40; round++) {
        const lease = await take(db, id);
        const seenEventId = (await readLog(db, id)).at(-1).id;
        await Promise.all([
          lease.release({ seenEventId, dueInMs: null }),
          append(db, id, () => [comment("new")]),
        ]);
        expect((await rowOf(db, id)).dueAt).not.toBeNull();
      }
    },
  );

  withServer("an event with a key is logged once by competing workers", async ({ database: { db } }) => {
    const id = await seedCase(db);
    await many(8, () => append(db, id, () => [{ key: "same", ...comment("once") }]));
    expect(await readLog(db, id)).toHaveLength(2);
  });

  withServer("competing workers send each intent once, in order", async ({ database: { db } }) => {
    const id = await seedCase(db);
    const keys = Array.from({ length: 20 }, (_, index) => `write ${index}`);
    await addIntents(
      db,
      id,
      [...keys, ...keys].map((key) => reply(key)),
    );
    const sent = [];
    await many(4, async () => {
      while (sent.length < keys.length) {
        const lease = await take(db, id);
        if (lease === "busy") continue;
        const intent = await nextIntent(db, id);
        if (intent) {
          await lease.commit((tx) => claimIntent(tx, intent));
          sent.push(intent.key);
          await lease.commit((tx) => settleIntent(tx, intent, "sent"));
        }
        await lease.release({ seenEventId: 0, dueInMs: 0 });
      }
    });
    expect(sent).toEqual(keys);
  });

  withServer(
    "a claim that races a cancel comes wholly before it, or not at all",
    async ({ database: { db } }) => {
      for (let subject = 1; subject <= 20; subject++) {
        const id = await seedCase(db, subject);
        await addIntents(db, id, [reply("write")]);
        const [lease, intent] = [await take(db, id), await nextIntent(db, id)];
        const acts = [() => lease.commit((tx) => claimIntent(tx, intent)), () => cancelCase(db, id, stop)];
        const results = await Promise.allSettled(
          (subject % 2 ? acts : acts.toReversed()).map((act) => act()),
        );
        const wasClaimed = results.every(({ status }) => status === "fulfilled");
        expect((await states(db)).at(-1)).toBe(wasClaimed ? "write unsure" : "write void");
      }
    },
  );
});

for (const [name, test] of Object.entries({ "a Postgres server": withServer, PGlite: withPglite })) {
  test(`on ${name}, queries yield, any text is kept, a newer intent supersedes, and a cancel shuts the worker out`, async ({
    database: { db },
  }) => {
    // A loop of either must let requests in.
    for (const ask of [() => db.$count(cases), () => db.transaction((tx) => tx.$count(cases))]) {
      const other = vi.fn();
      setImmediate(other);
      await ask();
      expect(other).toHaveBeenCalled();
    }

    const id = await seedCase(db);
    const body = "NUL \0, a lone \ud800, and 'quotes'";
    await append(db, id, () => [comment(body)]);
    expect((await readLog(db, id)).at(-1).body).toBe(body);

    const lease = await take(db, id);
    for (const key of ["old", "new"]) await lease.commit((tx) => addIntents(tx, id, [reply(key, "slot")]));
    expect(await states(db)).toEqual(["old void", "new pending"]);

    expect(await cancelCase(db, id, stop)).toBe(true);
    await expect(lease.commit(async () => {})).rejects.toThrow(LeaseLost);
    expect(await states(db)).toEqual(["old void", "new void"]);
    expect(await lease.release({ seenEventId: Number.MAX_SAFE_INTEGER, dueInMs: null })).toEqual({
      dueNow: true,
    });
  });
}
