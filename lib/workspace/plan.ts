/** From a tree's files and the settings to the scripts that install and build it. */
import { createHash } from "node:crypto";
import type { RegistryKind } from "#lib/sandbox/sandbox.ts";
import { findBuild } from "./build.ts";
import { nodeRecipe } from "./node.ts";
import { tools } from "./recipe.ts";
import { quote } from "./shell.ts";
import type { Survey } from "./survey.ts";
import type { ProjectSettings } from "./types.ts";

export type Plan = {
  tree: string;
  /** The same for all trees that can share one installed environment. */
  key: string;
  install: string;
  isOwnInstall: boolean;
  registries: RegistryKind[];
  build: string | null;
  env: Record<string, string>;
  path: string[];
  notes: string[];
};

export function planFor(survey: Survey, project: ProjectSettings, machine: Record<string, string>): Plan {
  const recipes = [nodeRecipe(survey)].filter((recipe) => recipe !== undefined);
  const installs =
    project.install === undefined
      ? recipes.map((recipe) => recipe.install)
      : [`bash -ec ${quote(project.install)}`];
  const install = [...recipes.map((recipe) => recipe.prepare), ...installs].join("\n");
  const inputs = [install, recipes.map((recipe) => recipe.inputs), machine, project.registries];
  return {
    tree: survey.tree,
    key: createHash("sha256").update(JSON.stringify(inputs)).digest("hex"),
    install,
    isOwnInstall: project.install !== undefined,
    registries: recipes.map((recipe) => recipe.registry),
    build: (project.build ?? findBuild(survey)) || null,
    env: Object.assign({}, ...recipes.map((recipe) => recipe.env)),
    path: [`${tools}/bin`, ...recipes.flatMap((recipe) => recipe.path)],
    notes: recipes.flatMap((recipe) => recipe.notes),
  };
}
