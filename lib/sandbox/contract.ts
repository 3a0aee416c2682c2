/**
 * What every kind of sandbox must do. The tests run these checks on the local sandbox and on a stand-in
 * for Vercel, and `docket doctor --live` on an operator's own account. So they use only the interface,
 * and reach no host but the configured npm registry and the repository that they are given.
 */
import { randomBytes } from "node:crypto";
import { commandChecks } from "./contract/commands.ts";
import { lifeChecks } from "./contract/life.ts";
import { sourceChecks } from "./contract/source.ts";
import { type Check, type History, trialOf } from "./contract/trial.ts";
import type { Sandboxes } from "./sandbox.ts";

export const contract: Record<string, Check> = { ...commandChecks, ...lifeChecks };

/** Checks that need a repository. */
export const sourceContract = sourceChecks;

/** Throws if the check fails. It leaves no sandbox behind. */
export async function runCheck(check: Check, sandboxes: Sandboxes): Promise<void> {
  const prefix = `contract-${randomBytes(4).toString("hex")}`;
  try {
    await check(trialOf(sandboxes, prefix));
  } finally {
    const own = (await sandboxes.list()).filter((name) => name.startsWith(prefix));
    await Promise.all(own.map((name) => sandboxes.destroy(name)));
  }
}

export async function* runContract(sandboxes: Sandboxes, history?: History) {
  for (const [name, check] of Object.entries({ ...contract, ...(history && sourceContract(history)) })) {
    const problem = await runCheck(check, sandboxes).then(
      () => undefined,
      (error: Error) => error.message,
    );
    yield { name, problem };
  }
}
