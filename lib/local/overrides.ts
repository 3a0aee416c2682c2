/** What a command's flags change in a repository's settings. */
import { parse, stringify } from "yaml";
import { asTyped, parseSettings } from "#lib/config/settings.ts";
import type { Forge } from "#lib/github/forge.ts";
import { disconnected } from "./forge.ts";

export type Overrides = {
  install?: string | undefined;
  build?: string | undefined;
  test?: string | undefined;
  env?: Record<string, string> | undefined;
  /** Dollars for each case. */
  budget?: number | undefined;
  apply?: boolean | undefined;
};

/** A temporary ledger knows of no earlier spending, so only the limit for a case can mean anything. */
const unlimited = 1_000_000_000;

/** Throws if the file is wrong, while its line numbers are still the user's. */
export function override(file: Buffer, overrides: Overrides): Buffer {
  const { project, budget, dryRun } = parseSettings(file.toString());
  const perCase = overrides.budget ?? Math.min(budget.perCase, budget.perDay, budget.perMonth);
  const settings = {
    ...parse(asTyped(file.toString()), { schema: "failsafe" }),
    install: overrides.install ?? project.install,
    build: overrides.build ?? project.build,
    test: overrides.test ?? project.test,
    env: { ...project.env, ...overrides.env },
    budget: { perCase, perDay: unlimited, perMonth: unlimited },
    dryRun: dryRun || !overrides.apply,
  };
  return Buffer.from(stringify(settings));
}

/** Without `apply` the case is a dry run, and its forge also has no way to write. */
export function withOverrides(forge: Forge, overrides: Overrides): Forge {
  return {
    ...forge,
    connect: overrides.apply ? forge.connect : disconnected,
    async describe() {
      const description = await forge.describe();
      return { ...description, settings: override(description.settings, overrides) };
    },
  };
}
