/** The cache: Vercel's snapshots, under the same keys as the local ones. */
import { type Account, snapshotLifeMs } from "./account.ts";
import type { Records, SnapshotRecord } from "./records.ts";

/** Longer than it takes to get from finding a snapshot to a machine that has started from it. */
const graceMs = 5 * 60_000;

const ageOf = ({ usedAt }: SnapshotRecord) => Date.now() - usedAt;

export function snapshotsOf(account: Account, { snapshots: records }: Records) {
  async function drop(isUnwanted: (record: SnapshotRecord) => boolean): Promise<void> {
    const newestFirst = (await records.list()).sort(([, one], [, other]) => other.usedAt - one.usedAt);
    for (const [key, record] of newestFirst.filter(([, record]) => isUnwanted(record))) {
      await account.removeSnapshot(record.id);
      await records.swap(key, record, undefined);
    }
  }

  return {
    drop,
    has: async (key: string) => (await records.read(key)) !== undefined,
    /** Gives the snapshot's id, and marks it as just used. */
    async use(key: string): Promise<string | undefined> {
      const record = await records.read(key);
      if (record) await records.swap(key, record, { ...record, usedAt: Date.now() });
      return record?.id;
    },
    async keep(key: string, made: Omit<SnapshotRecord, "usedAt">): Promise<void> {
      const isFirst = await records.swap(key, undefined, { ...made, usedAt: Date.now() });
      if (!isFirst) await account.removeSnapshot(made.id);
    },
    /** Drops what has expired, and the least recently used until the rest fit. */
    trim(limitBytes: number): Promise<void> {
      let total = 0;
      return drop((record) => {
        total += record.bytes;
        return ageOf(record) > (total > limitBytes ? graceMs : snapshotLifeMs);
      });
    },
  };
}

export type Snapshots = ReturnType<typeof snapshotsOf>;
