import { ownerOf } from "#lib/cases/sandboxes.ts";
import type { Sandboxes } from "#lib/sandbox/sandbox.ts";

/**
 * Every temporary database has a case 1, so each run keeps its cases' sandboxes under a prefix. Other
 * names pass unchanged, because an install that two runs share is in the sandbox of only one.
 */
export function underPrefix(sandboxes: Sandboxes, prefix: string): Sandboxes {
  const start = `${prefix}-`;
  const outer = (name: string) => (ownerOf(name) === undefined ? name : start + name);
  const inner = (name: string) => (name.startsWith(start) ? name.slice(start.length) : name);
  return {
    ...sandboxes,
    create: (name, spec) => sandboxes.create(outer(name), spec),
    get: (name) => sandboxes.get(outer(name)),
    destroy: (name) => sandboxes.destroy(outer(name)),
    snapshot: (name, key) => sandboxes.snapshot(outer(name), key),
    claim: async (key, name) => inner(await sandboxes.claim(key, outer(name))),
    list: async () => (await sandboxes.list()).filter((name) => name.startsWith(`${start}case-`)).map(inner),
  };
}
