/** A stand-in for the Inngest server. It takes events from the real client, and drives the real handler. */
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { z } from "zod";
import { listen } from "#demo/listen.ts";
import { type Event, execute, limits, type Run } from "./run.ts";
import { type App, appSchema, askToSync, keys, type Served } from "./wire.ts";

const eventsSchema = z.array(
  z.object({ name: z.string(), data: z.record(z.string(), z.unknown()).default({}) }),
);

/** Concurrency limits steps, not runs, so two runs with one key still take turns. */
function queuesOf({ served, event }: Run): { name: string; limit: number }[] {
  const own = served.concurrency.map(({ key, limit }) => {
    const value = key?.split(".").reduce<unknown>((parent, name) => Object(parent)[name], { event });
    if (key && value === undefined)
      throw new Error(`${served.id} has a concurrency key that its event lacks.`);
    return { name: `${served.id} ${key} ${value}`, limit };
  });
  return [...own, { name: "account", limit: limits.stepsAtOnce }];
}

export async function startInngest() {
  const runs: Run[] = [];
  const unfinished = new Set<Promise<void>>();
  const active = new Set<{ name: string }[]>();
  const freed = new EventEmitter().setMaxListeners(0);
  let registered: unknown;
  let synced: { app: App; functions: Served[] } | undefined;

  function start(served: Served, event: Event, app: App): void {
    const run: Run = { id: randomUUID(), served, event, steps: {}, retries: 0, status: "running" };
    async function inTurn<T>(work: () => Promise<T>): Promise<T> {
      const queues = queuesOf(run);
      const isFull = ({ name, limit }: (typeof queues)[number]) =>
        [...active].flat().filter((other) => other.name === name).length >= limit;
      while (queues.some(isFull)) await once(freed, "freed");
      active.add(queues);
      return work().finally(() => freed.emit("freed", active.delete(queues)));
    }
    runs.push(run);
    const executing = execute(run, app, inTurn)
      .catch((error) => void Object.assign(run, { status: "failed", error: `${error}` }))
      .finally(() => unfinished.delete(executing));
    unfinished.add(executing);
  }

  function trigger(event: Event, isTriggered: (served: Served) => boolean): void {
    if (!synced) throw new Error("No app has been synced.");
    for (const served of synced.functions.filter(isTriggered)) start(served, event, synced.app);
  }

  const server = await listen(async (request) => {
    const answer = (status: number, more: object) => Response.json({ status, ...more }, { status });
    const { pathname } = new URL(request.url);
    if (pathname === "/fn/register") {
      registered = await request.json();
      return answer(200, { modified: true });
    }
    if (pathname !== `/e/${keys.INNGEST_EVENT_KEY}`) return answer(401, { error: "Event key not found" });
    const body = await request.text();
    if (Buffer.byteLength(body) > limits.eventBytes) return answer(413, { error: "Event payload too large" });
    const events = eventsSchema.parse(JSON.parse(body));
    for (const event of events)
      trigger(event, ({ triggers }) => triggers.some((one) => one.event === event.name));
    return answer(200, { ids: events.map(() => randomUUID()) });
  });

  async function idle(): Promise<void> {
    while (unfinished.size > 0) await Promise.all(unfinished);
  }
  function cancelAll(): void {
    for (const run of runs) if (run.status === "running") run.status = "cancelled";
  }

  return {
    env: { ...keys, INNGEST_BASE_URL: server.url },
    runs,
    idle,
    /** As an operator can, from the dashboard. */
    cancelAll,
    async sync(app: App, kind: "cloud" | "self-hosted" = "cloud"): Promise<Served[]> {
      const answer = await askToSync(app, kind);
      synced = { app, ...appSchema.parse(kind === "cloud" ? answer : registered) };
      return synced.functions;
    },
    /** Fires a function's cron now. No clock does. */
    tick: (id: string) =>
      trigger(
        { name: "inngest/scheduled.timer", data: {} },
        (served) => served.id === id && served.triggers.some(({ cron }) => cron),
      ),
    async close() {
      await server.close();
      cancelAll();
      await idle();
    },
  };
}
