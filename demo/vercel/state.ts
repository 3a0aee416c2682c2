/** A project's sandboxes, sessions and snapshots, with the rules that Vercel's SDK and docs give for them. */
import { randomUUID } from "node:crypto";
import { exec } from "#lib/sandbox/files.ts";
import type { Policy } from "./firewall.ts";
import { bootMachine, type Disk, type Image, type Machine } from "./machine.ts";

export class Refusal extends Error {
  readonly status: number;
  readonly code: string;

  constructor(status: number, code: string, message: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

export type Sandbox = {
  name: string;
  persistent: boolean;
  timeout: number;
  vcpus: number;
  policy: Policy;
  snapshotId?: string | undefined;
  session?: Session;
};
export type Session = {
  id: string;
  sandbox: Sandbox;
  machine: Machine;
  status: "running" | "stopped";
  startedAt: number;
  timeout: number;
  policy: Policy;
};
export type Snapshot = {
  id: string;
  sourceSessionId: string;
  status: "created" | "deleted";
  sizeBytes: number;
  lastUsedAt: number;
  expiration: number;
  disk: Disk;
};

/** Those of the Hobby plan. */
export const limits = { sessionMs: 45 * 60_000, sessions: 10 };

const idOf = (kind: string) => `${kind}_${randomUUID().replaceAll("-", "")}`;

export function newProject(directory: string, image: Image) {
  const sandboxes = new Map<string, Sandbox>();
  const sessions = new Map<string, Session>();
  const snapshots = new Map<string, Snapshot>();
  const running = () => [...sessions.values()].filter(({ status }) => status === "running");
  const used = { mostAtOnce: 0, machineMs: 0 };

  async function boot(sandbox: Sandbox): Promise<Session> {
    const from = snapshots.get(sandbox.snapshotId ?? "");
    if (sandbox.snapshotId && from?.status !== "created")
      throw new Refusal(410, "snapshot_not_found", "Snapshot not found.");
    if (running().length >= limits.sessions) throw new Refusal(429, "rate_limited", "Too many sandboxes.");
    if (from) from.lastUsedAt = Date.now();
    const { timeout, policy } = sandbox;
    const machine = await bootMachine(directory, image, () => session.policy, from?.disk);
    const session: Session = {
      id: idOf("sbx"),
      sandbox,
      machine,
      status: "running",
      startedAt: Date.now(),
      timeout,
      policy,
    };
    sessions.set(session.id, session);
    sandbox.session = session;
    used.mostAtOnce = Math.max(used.mostAtOnce, running().length);
    return session;
  }

  async function halt(session: Session): Promise<void> {
    if (session.status === "running") used.machineMs += Date.now() - session.startedAt;
    session.status = "stopped";
    await session.machine.halt();
  }

  async function save(session: Session, expiration = 30 * 24 * 3_600_000): Promise<Snapshot> {
    await halt(session);
    const { disk } = session.machine;
    const sizeBytes = Number.parseInt((await exec("du", ["-sk", disk.root])).stdout, 10) * 1024;
    const made = {
      id: idOf("snap"),
      sourceSessionId: session.id,
      sizeBytes,
      lastUsedAt: Date.now(),
      expiration,
      disk,
    };
    const snapshot: Snapshot = { ...made, status: "created" };
    snapshots.set(snapshot.id, snapshot);
    session.sandbox.snapshotId = snapshot.id;
    return snapshot;
  }

  async function expire(): Promise<void> {
    for (const snapshot of snapshots.values()) {
      if (snapshot.expiration && snapshot.lastUsedAt + snapshot.expiration < Date.now())
        snapshot.status = "deleted";
    }
    const late = running().filter(({ startedAt, timeout }) => startedAt + timeout < Date.now());
    await Promise.all(late.map((session) => (session.sandbox.persistent ? save(session) : halt(session))));
  }

  return {
    sandboxes,
    sessions,
    snapshots,
    running,
    boot,
    halt,
    save,
    expire,
    usage: () => ({ machines: sessions.size, ...used }),
  };
}

export type Project = ReturnType<typeof newProject>;
