/** jest spends half of a run on Babel, and keeps the output under a hash of each file's text. Runs hand it on. */
import type { Sandbox } from "#lib/sandbox/sandbox.ts";
import { hash } from "#lib/workspace/plan.ts";
import type { Trial } from "./judging.ts";
import type { Context, Setup } from "./trial.ts";

const limits = { timeoutMs: 60_000, maxOutputBytes: 16 * 1024 * 1024 };

/** What the base's code leaves serves any run. What the fix leaves serves only this proof's runs with the fix. */
function keysOf({ environment }: Setup, { plan, request, host }: Context) {
  const base = hash([plan.compiler, environment, request.project.env]);
  return host.memory && plan.compiler ? { base, fix: hash([base, request.name, plan.headTree]) } : undefined;
}

export async function keepCompiled(sandbox: Sandbox, { name, row }: Trial, setup: Setup, context: Context) {
  const keys = keysOf(setup, context);
  const key =
    row === "suite" ? keys?.fix : name === "control" && context.request.fillsCache.base && keys?.base;
  if (!key) return;
  const packed = await sandbox.run({
    script: "cd /tmp && tar -c -I 'gzip -1' jest*/jest-transform-cache-*",
    ...limits,
  });
  if (packed.code === 0 && !packed.truncated)
    await context.host.memory?.set(key, packed.stdout.toString("base64"));
}

/** jest compiles whatever it does not find, so a failure here does no harm. */
export async function restoreCompiled(sandbox: Sandbox, { row }: Trial, setup: Setup, context: Context) {
  const { memory } = context.host;
  const keys = keysOf(setup, context);
  const hasFix = row === "after" || row === "old-tests";
  const packed = keys && ((hasFix && (await memory?.get(keys.fix))) || (await memory?.get(keys.base)));
  if (packed)
    await sandbox.run({ script: "tar -xzm -C /tmp", stdin: Buffer.from(packed, "base64"), ...limits });
}
