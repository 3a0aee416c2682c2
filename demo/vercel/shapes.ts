/** The JSON that the SDK's validators ask for. */
import type { Sandbox, Session, Snapshot } from "./state.ts";

const region = "iad1";
const timesOf = (at: number) => ({ createdAt: at, updatedAt: at });

export function sessionShape({ id, sandbox: { vcpus }, status, startedAt, timeout }: Session) {
  const size = { vcpus, memory: vcpus * 2048 };
  return {
    id,
    ...size,
    region,
    timeout,
    status,
    cwd: "/vercel",
    startedAt,
    requestedAt: startedAt,
    ...timesOf(startedAt),
  };
}

export function sandboxShape({ name, persistent }: Sandbox, session: Session) {
  const { id: currentSessionId, status, startedAt } = session;
  const sandbox = { name, persistent, currentSessionId, status, ...timesOf(startedAt) };
  return { sandbox, session: sessionShape(session), routes: [] };
}

export function snapshotShape({ id, sourceSessionId, status, sizeBytes, lastUsedAt }: Snapshot) {
  return { id, sourceSessionId, region, status, sizeBytes, ...timesOf(lastUsedAt) };
}
