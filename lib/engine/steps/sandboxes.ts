import type { Repository } from "#db/schema.ts";
import type { Run } from "#lib/cases/run.ts";
import { destroySandboxes, newSandboxPrefix } from "#lib/cases/sandboxes.ts";
import type { Forge } from "#lib/github/forge.ts";
import type { Host, ProjectSettings, Source } from "#lib/workspace/types.ts";
import type { Step, StepContext } from "../step.ts";
import { thenHandOff } from "./hand-off.ts";

/** The prefix is stored before any sandbox has it, so the reconcile never takes one for an orphan. */
export const openSandboxes = (originId: number): Step => ({
  limit: thenHandOff,
  async run({ docket, row, commit }) {
    await destroySandboxes(docket.sandboxes, row.id);
    const sandboxes = { prefix: newSandboxPrefix(row.id), originId, paidUntil: Date.now() - 1 };
    await commit({ work: { ...row.work, sandboxes } });
  },
});

export const closeSandboxes: Step = {
  async run({ docket, row, commit }) {
    await destroySandboxes(docket.sandboxes, row.id);
    await commit({ work: { ...row.work, sandboxes: undefined } });
  },
};

export const pollMs = 20_000;

export function sourceOf({ id, cloneUrl, isPrivate }: Repository, { authorization }: Forge): Source {
  return { key: `repository-${id}`, url: cloneUrl, isPublic: !isPrivate, authorization };
}

export function hostOf({ docket, repository, forge }: StepContext): Host {
  const { sandboxes } = docket;
  const source = sourceOf(repository, forge);
  return { sandboxes, source, memory: sandboxes.memory?.(source.key), waitMs: pollMs };
}

/** A maintainer's comment outranks the settings, which outrank the author. */
export function projectOf(
  { settings: { project } }: StepContext,
  run: Run,
  authorsEnv = {},
): ProjectSettings {
  return { ...project, env: { ...authorsEnv, ...project.env, ...run.env } };
}
