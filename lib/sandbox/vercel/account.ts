/** The calls that Docket makes to Vercel's SDK, apart from those on a running machine. */
import type { Session } from "@vercel/sandbox";

export type VercelOptions = {
  /** Without these the SDK uses the deployment's own OIDC token. */
  credentials?: { token: string; teamId: string; projectId: string } | undefined;
  image?: string | undefined;
  vcpus: number;
  /** The size that snapshots are trimmed to. */
  cacheBytes: number;
  apiUrl?: string | undefined;
};

/** A machine that nobody has used for this long stops by itself, and its cost with it. */
const idleMs = 10 * 60_000;
/** Vercel counts this from a snapshot's last use. */
export const snapshotLifeMs = 7 * 24 * 3_600_000;

/** The SDK waits for ever by default. `ms` is the time that the call is meant to take. */
export const within = (ms = 0) => ({ signal: AbortSignal.timeout(ms + 60_000) });

type Refusal = Error & { response?: Response; json?: { error?: { code?: string } } };

const codeOf = (error: unknown) => (error as Refusal).json?.error?.code;

/** For `.catch`: a machine or snapshot that has ended, or is ending, becomes undefined. */
export function ifGone(error: unknown): undefined {
  const { name, response } = error as Refusal;
  const isEnding = ["sandbox_stopping", "sandbox_snapshotting"].includes(codeOf(error) ?? "");
  if (name !== "StreamError" && !isEnding && ![404, 410].includes(response?.status ?? 0)) throw error;
}

export function vercelAccount({ credentials, image, vcpus, apiUrl }: VercelOptions) {
  const sdk = () => import("@vercel/sandbox");
  const elsewhere: typeof fetch = (url, init) =>
    fetch(String(url).replace(/^https:\/\/[^/]+/, `${apiUrl}`), init);
  const access = () => ({ ...credentials, ...(apiUrl && { fetch: elsewhere }), ...within() });
  const find = async (name: string) =>
    (await sdk()).Sandbox.get({ ...access(), name, resume: false }).catch(ifGone);

  // Only sessions are handed out: a `Sandbox` would silently start a stopped machine again, on an empty disk.
  return {
    async start(name: string, snapshotId: string | undefined): Promise<Session> {
      const sandbox = await (await sdk()).Sandbox.create({
        ...access(),
        ...(snapshotId ? { source: { type: "snapshot", snapshotId } } : { image }),
        name,
        resources: { vcpus },
        timeout: idleMs,
        // Vercel's defaults are an open network, and a snapshot that is paid for at every stop.
        networkPolicy: "deny-all",
        persistent: false,
      });
      return sandbox.currentSession();
    },
    async running(name: string): Promise<Session | undefined> {
      const sandbox = await find(name);
      return sandbox?.status === "running" ? sandbox.currentSession() : undefined;
    },
    async remove(name: string): Promise<void> {
      await (await find(name))?.delete(within()).catch(ifGone);
    },
    async removeSnapshot(snapshotId: string): Promise<void> {
      const snapshot = await (await sdk()).Snapshot.get({ ...access(), snapshotId }).catch(ifGone);
      if (snapshot?.status === "created") await snapshot.delete(within()).catch(ifGone);
    },
  };
}

export type Account = ReturnType<typeof vercelAccount>;

/** Keeps a machine for the next `ms` and a while after, as far as the plan allows. */
export async function keepAlive(session: Session, ms: number): Promise<void> {
  const leftMs = (session.startedAt ?? session.createdAt).getTime() + session.timeout - Date.now();
  if (leftMs > ms + idleMs / 2) return;
  await session.extendTimeout(Math.ceil(ms + idleMs - leftMs), within()).catch((error: unknown) => {
    // At the plan's limit the machine stops, and its work is taken up as after any other loss.
    if (codeOf(error) !== "sandbox_timeout_invalid") throw error;
  });
}
