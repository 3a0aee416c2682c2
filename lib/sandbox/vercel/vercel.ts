/** Sandboxes at Vercel. This process needs no disk and no git, and remembers nothing between calls. */
import { randomUUID } from "node:crypto";
import { type Sandbox, type Sandboxes, type SandboxSpec, SnapshotMissing } from "../sandbox.ts";
import { snapshotLifeMs, type VercelOptions, vercelAccount } from "./account.ts";
import { inspectImage, installPolicy } from "./image.ts";
import { machinesOf } from "./machines.ts";
import { type ImageRecord, recordsIn, type Store } from "./records.ts";
import { snapshotsOf } from "./snapshots.ts";
import { listTags } from "./source.ts";

/** No plan lets a machine run for longer. */
const dayMs = 24 * 3_600_000;

export function vercelSandboxes(store: Store, options: VercelOptions): Sandboxes {
  const account = vercelAccount(options);
  const records = recordsIn(store);
  const snapshots = snapshotsOf(account, records);
  const machines = machinesOf(account, records, snapshots);

  const onImage = (key: string) => `${options.image ?? "default"} ${key}`;
  /** For what goes stale: the image behind a tag moves on, and so does a repository. */
  const thisWeek = (key: string) => onImage(`${key} in week ${Math.floor(Date.now() / snapshotLifeMs)}`);

  async function image(): Promise<ImageRecord> {
    const key = thisWeek("image");
    const known = await records.images.read(key);
    if (known) return known;
    const name = `inspect-${randomUUID()}`;
    try {
      const sandbox = await machines.start(name, { network: { registries: [], hosts: [] } }, "deny-all");
      const found = await inspectImage(sandbox);
      await records.images.swap(key, undefined, found);
      return found;
    } finally {
      await machines.destroy(name);
    }
  }

  async function create(name: string, spec: SandboxSpec = {}): Promise<Sandbox> {
    const { history, network } = spec;
    const policy = network
      ? installPolicy(network, network.registries.length > 0 ? await image() : undefined)
      : "deny-all";
    const startFrom = (from: string | undefined) => machines.start(name, { ...spec, from }, policy);
    if (spec.from !== undefined) return startFrom(onImage(spec.from));
    if (!history) return startFrom(undefined);

    // In place of the local mirror, so that a machine fetches only the commits that are new.
    const mirror = thisWeek(`history of ${history.source.key}`);
    if (!(await snapshots.has(mirror))) {
      await machines.start(name, { history }, "deny-all");
      await machines.snapshot(name, mirror);
    }
    return startFrom(mirror).catch((error: unknown) => {
      if (error instanceof SnapshotMissing) return startFrom(undefined);
      throw error;
    });
  }

  async function claim(key: string, name: string): Promise<string> {
    for (;;) {
      const last = await records.claims.read(key);
      if (last && (last.holder === name || (await machines.get(last.holder)))) return last.holder;
      if (await records.claims.swap(key, last, { holder: name, since: Date.now() })) return name;
    }
  }

  async function tidy(): Promise<void> {
    const olderThan = <Record extends { since: number }>(ms: number, all: [string, Record][]) =>
      all.filter(([, { since }]) => Date.now() - since > ms);
    await snapshots.trim(options.cacheBytes);
    for (const [name] of olderThan(dayMs, await records.sandboxes.list())) await machines.destroy(name);
    for (const [key, record] of olderThan(dayMs, await records.claims.list()))
      await records.claims.swap(key, record, undefined);
    for (const [key, record] of olderThan(snapshotLifeMs, await records.images.list()))
      await records.images.swap(key, record, undefined);
  }

  return {
    create,
    claim,
    get: machines.get,
    destroy: machines.destroy,
    list: async () => (await records.sandboxes.list()).map(([name]) => name).sort(),
    tags: listTags,
    hasSnapshot: (key) => snapshots.has(onImage(key)),
    snapshot: (name, key) => machines.snapshot(name, onImage(key)).then(tidy),
    forget: (sourceKey) => snapshots.drop(({ source }) => source === sourceKey),
    async toolchain(wanted) {
      const all = Object.entries((await image()).versions);
      const versions = Object.fromEntries(all.filter(([tool]) => tool === "platform" || tool in wanted));
      return { versions, path: [] };
    },
  };
}
