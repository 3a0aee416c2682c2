/** Installs a JavaScript project with the package manager that its own files name. */
import semver from "semver";
import { workTree } from "#lib/sandbox/sandbox.ts";
import { installInputs } from "./packages.ts";
import { type Recipe, tools } from "./recipe.ts";
import { quote } from "./shell.ts";
import type { Survey } from "./survey.ts";

export type Manager = { name: "npm" | "pnpm" | "yarn" | "bun"; range: string };

const pnpmByLockfile: Record<string, string> = { "5": "7", "6": "8", "9": "10" };

export function managerOf({ files, heads, manifests }: Survey): Manager {
  const [, name, version] =
    /^(npm|pnpm|yarn|bun)@\^?([\w.-]+)/.exec(manifests.get(".")?.packageManager ?? "") ?? [];
  if (name && version && semver.validRange(version)) return { name: name as Manager["name"], range: version };
  if (files.has("pnpm-lock.yaml") || files.has("pnpm-workspace.yaml")) {
    const format = /\d+/.exec(heads.get("pnpm-lock.yaml") ?? "")?.[0] ?? "9";
    return { name: "pnpm", range: pnpmByLockfile[format] ?? "*" };
  }
  if (files.has("yarn.lock")) return { name: "yarn", range: heads.has("yarn.lock") ? "4" : "1" };
  if (files.has("bun.lock") || files.has("bun.lockb")) return { name: "bun", range: "1" };
  return { name: "npm", range: "*" };
}

export function nodeRecipe(survey: Survey): Recipe | undefined {
  if (!survey.files.has("package.json")) return undefined;
  const manager = managerOf(survey);
  const get = `npm install --global --prefix ${tools} ${quote(`${manager.name}@${manager.range}`)}`;
  return {
    registry: "npm",
    prepare: `export npm_config_cache=$XDG_CACHE_HOME/npm YARN_CACHE_FOLDER=$XDG_CACHE_HOME/yarn\n${manager.name === "npm" ? "" : get}`,
    install: {
      npm: "npm install --ignore-scripts || npm install --ignore-scripts --legacy-peer-deps",
      pnpm: "pnpm install --ignore-scripts",
      yarn: `[ ! -f yarn.lock ] || sed -i -E "s,https://registry.yarnpkg.com/,$npm_config_registry," yarn.lock; yarn install --ignore-scripts --ignore-engines`,
      bun: "bun install --ignore-scripts",
    }[manager.name],
    inputs: installInputs(survey, manager.name !== "npm"),
    env: { npm_config_audit: "false", npm_config_fund: "false", npm_config_update_notifier: "false" },
    path: [`${workTree}/node_modules/.bin`],
    notes: [],
  };
}
