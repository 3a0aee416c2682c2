/** A sandbox's life: its record and its machine, from the start to a snapshot or the end. */
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { NetworkPolicy, Session } from "@vercel/sandbox";
import { type Sandbox, type SandboxSpec, SnapshotMissing } from "../sandbox.ts";
import { type Account, ifGone, keepAlive, snapshotLifeMs, within } from "./account.ts";
import { asRoot, sandboxOn } from "./commands.ts";
import { clearScratch, prepareDisk } from "./guest.ts";
import type { Records, SandboxRecord } from "./records.ts";
import type { Snapshots } from "./snapshots.ts";
import { fetchCommits } from "./source.ts";

/** After this long, whoever was saving a snapshot is taken for dead. */
const savingMs = 2 * 60_000;

async function runAsRoot(session: Session, script: string): Promise<void> {
  const finished = await session.runCommand({ ...asRoot(script), ...within() });
  if (finished.exitCode !== 0)
    throw new Error(`The sandbox's disk cannot be used: ${await finished.stderr()}`);
}

export function machinesOf(account: Account, { sandboxes: records }: Records, snapshots: Snapshots) {
  /** Others see a sandbox become a snapshot in one step, as they wait while it does. */
  async function settled(name: string): Promise<SandboxRecord | undefined> {
    for (;;) {
      const record = await records.read(name);
      if (record?.state !== "saving" || Date.now() - record.since > savingMs) return record;
      await sleep(250);
    }
  }

  async function end(name: string, record: SandboxRecord): Promise<void> {
    await account.remove(record.remote);
    await records.swap(name, record, undefined);
  }

  async function destroy(name: string): Promise<void> {
    for (let record = await settled(name); record; record = await settled(name)) await end(name, record);
  }

  async function startFrom(key: string | undefined, remote: string): Promise<Session> {
    if (key === undefined) return account.start(remote, undefined);
    const id = await snapshots.use(key);
    const session = id && (await account.start(remote, id).catch(ifGone));
    if (session) return session;
    if (id) await snapshots.drop((record) => record.id === id);
    throw new SnapshotMissing(`The cache has no snapshot "${key}".`);
  }

  async function start(name: string, spec: SandboxSpec, networkPolicy: NetworkPolicy): Promise<Sandbox> {
    const { history, env = {}, path = [] } = spec;
    const starting: SandboxRecord = {
      remote: `docket-${randomUUID()}`,
      state: "starting",
      since: Date.now(),
      source: history?.source.key,
      env,
      path,
      hasNetwork: spec.network !== undefined,
    };
    // The record comes first, so that no machine exists which Docket cannot find.
    do await destroy(name);
    while (!(await records.swap(name, undefined, starting)));
    try {
      const session = await startFrom(spec.from, starting.remote);
      await runAsRoot(session, prepareDisk);
      if (history) await fetchCommits(session, history.source, history.commits);
      if (history || networkPolicy !== "deny-all") await session.update({ networkPolicy }, within());
      if (await records.swap(name, starting, { ...starting, state: "ready" }))
        return sandboxOn(session, name, starting);
      throw new Error(`The sandbox ${name} was destroyed while it started.`);
    } catch (error) {
      await end(name, starting);
      throw error;
    }
  }

  async function get(name: string): Promise<Sandbox | undefined> {
    const record = await settled(name);
    if (record?.state !== "ready") return;
    const session = await account.running(record.remote);
    // It may have stopped for a snapshot since its record was read.
    if (!session) return void (await settled(name));
    await keepAlive(session, 0).catch(ifGone);
    return sandboxOn(session, name, record);
  }

  async function snapshot(name: string, key: string): Promise<void> {
    const record = await settled(name);
    if (record?.state !== "ready") return destroy(name);
    const saving: SandboxRecord = { ...record, state: "saving", since: Date.now() };
    if (!(await records.swap(name, record, saving))) return snapshot(name, key);
    try {
      const session = !(await snapshots.has(key)) && (await account.running(record.remote));
      if (!session) return;
      await runAsRoot(session, clearScratch);
      const made = await session.snapshot({ expiration: snapshotLifeMs, ...within() });
      await snapshots.keep(key, { id: made.snapshotId, bytes: made.sizeBytes, source: record.source });
    } catch (error) {
      ifGone(error);
    } finally {
      await end(name, saving);
    }
  }

  return { start, get, destroy, snapshot };
}
