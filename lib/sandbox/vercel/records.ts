/** What Docket remembers of its sandboxes at Vercel, whose snapshots have no names and whose API has no locks. */
import type { RegistryKind } from "../sandbox.ts";

/** Text by key, shared by every process. */
export type Store = {
  read(key: string): Promise<string | undefined>;
  list(prefix: string): Promise<{ key: string; value: string }[]>;
  /** Changes the value only if it is still `before`, and says whether it did. Undefined is none. */
  swap(key: string, before: string | undefined, after: string | undefined): Promise<boolean>;
};

export type Layout = { env: Record<string, string>; path: string[]; hasNetwork: boolean };

export type SandboxRecord = Layout & {
  /** Its name at Vercel, which is never used twice. */
  remote: string;
  /** Only a `ready` one runs a project's commands: while `starting`, its firewall may add a credential. */
  state: "starting" | "ready" | "saving";
  since: number;
  source: string | undefined;
};

export type SnapshotRecord = { id: string; bytes: number; usedAt: number; source: string | undefined };
export type ClaimRecord = { holder: string; since: number };
export type ImageRecord = {
  versions: Record<string, string>;
  registries: Record<RegistryKind, string[]>;
  since: number;
};

function table<Value>(store: Store, kind: string) {
  const text = (value: Value | undefined) => value && JSON.stringify(value);
  return {
    async read(name: string): Promise<Value | undefined> {
      const stored = await store.read(`${kind} ${name}`);
      return stored && JSON.parse(stored);
    },
    async list(): Promise<[string, Value][]> {
      const rows = await store.list(`${kind} `);
      return rows.map(({ key, value }) => [key.slice(kind.length + 1), JSON.parse(value)]);
    },
    swap: (name: string, before: Value | undefined, after: Value | undefined) =>
      store.swap(`${kind} ${name}`, text(before) || undefined, text(after) || undefined),
  };
}

export const recordsIn = (store: Store) => ({
  sandboxes: table<SandboxRecord>(store, "sandbox"),
  snapshots: table<SnapshotRecord>(store, "snapshot"),
  claims: table<ClaimRecord>(store, "claim"),
  images: table<ImageRecord>(store, "image"),
});

export type Records = ReturnType<typeof recordsIn>;
