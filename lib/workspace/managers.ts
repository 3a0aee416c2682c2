/** JavaScript's package managers: which one a project uses, and how each installs. */
import semver from "semver";
import { tools } from "./recipe.ts";
import { quote } from "./shell.ts";
import type { Survey } from "./survey.ts";

const names = ["npm", "pnpm", "yarn", "bun"] as const;
export type Manager = { name: (typeof names)[number]; range: string };

const pnpmByLockfile: Record<string, string> = { "5.3": "6", "5.4": "7", "6.0": "8", "6.1": "8" };

function detect({ files, heads, manifests }: Survey): Manager {
  const [, declared, version] = /^(\w+)@([^+]+)/.exec(manifests.get(".")?.packageManager ?? "") ?? [];
  const name = names.find((known) => known === declared);
  // The machine's npm reads every older lockfile, and an old npm may not run on its Node.
  if (name === "npm") return { name, range: "*" };
  if (name && version && semver.validRange(version)) return { name, range: version };
  if (files.has("pnpm-lock.yaml") || files.has("pnpm-workspace.yaml")) {
    const format = /[\d.]+/.exec(heads.get("pnpm-lock.yaml") ?? "")?.[0] ?? "";
    return { name: "pnpm", range: pnpmByLockfile[format] ?? "10" };
  }
  if (files.has("yarn.lock")) return { name: "yarn", range: heads.has("yarn.lock") ? "4" : "1" };
  if (files.has("bun.lock") || files.has("bun.lockb")) return { name: "bun", range: "1" };
  return { name: "npm", range: "*" };
}

export function managerOf(survey: Survey, toolchain: Record<string, string> = {}): Manager {
  const detected = detect(survey);
  const wanted = toolchain[detected.name];
  return wanted && semver.validRange(wanted) ? { ...detected, range: wanted } : detected;
}

const majorOf = ({ range }: Manager) => semver.minVersion(range)?.major ?? 0;
const isBerry = (manager: Manager) => manager.name === "yarn" && majorOf(manager) >= 2;

/** Installs the manager from the npm registry, and points it at the registry, the proxy and the downloads. */
export function prepareManager(manager: Manager): string {
  const { name, range } = manager;
  // pnpm before 8.3 cannot make a request on Node 20 or later, and 7.33 reads all earlier lockfiles.
  const oldPnpm = name === "pnpm" && majorOf(manager) < 8 ? "7" : undefined;
  const earlyPnpm8 = name === "pnpm" && semver.subset(range, ">=8 <8.4") ? "8" : undefined;
  const spec = isBerry(manager) ? `@yarnpkg/cli-dist@${range}` : `${name}@${oldPnpm ?? earlyPnpm8 ?? range}`;
  const nearest = `${spec.slice(0, spec.lastIndexOf("@"))}@${majorOf(manager) || "latest"}`;
  const get = (wanted: string) =>
    `(cd /tmp; npm install --global --prefix ${tools} --loglevel=error ${quote(wanted)})`;
  const settings = {
    npm: "",
    pnpm: "export pnpm_config_registry=$npm_config_registry XDG_DATA_HOME=$XDG_CACHE_HOME",
    yarn: isBerry(manager)
      ? `export YARN_NPM_REGISTRY_SERVER=\${npm_config_registry%/} YARN_GLOBAL_FOLDER=$XDG_CACHE_HOME/berry \\
           YARN_HTTP_PROXY=$http_proxy YARN_HTTPS_PROXY=$https_proxy YARN_UNSAFE_HTTP_WHITELIST='*' \\
           YARN_ENABLE_IMMUTABLE_INSTALLS=false`
      : "export YARN_REGISTRY=$npm_config_registry YARN_CACHE_FOLDER=$XDG_CACHE_HOME/yarn",
    bun: "export BUN_CONFIG_REGISTRY=$npm_config_registry BUN_INSTALL_CACHE_DIR=$XDG_CACHE_HOME/bun",
  }[name];
  if (name === "npm" && range === "*") return settings;
  const fallBack = `{ ${get(nearest)}; note ${quote(`${spec} is not in the registry, so ${nearest} ran.`)}; }`;
  return `${get(spec)} || ${fallBack}\n${settings}`;
}

const pnpmInstall = "pnpm install --ignore-scripts --no-frozen-lockfile --config.engine-strict=false";

/** `install` runs no package's scripts. `rebuild` then runs those of the dependencies. */
export function commandsOf(manager: Manager): { install: string; rebuild: string } {
  if (isBerry(manager)) {
    return {
      install: `yarn install ${majorOf(manager) > 2 ? "--mode=skip-build" : "--skip-builds"}`,
      rebuild: "yarn install",
    };
  }
  return {
    npm: {
      // The second try is for a version that is newer than the downloads, or peers that disagree.
      install: `npm install --ignore-scripts --prefer-offline 2>&1 | tee /tmp/docket.log ||
        { grep -qE 'ETARGET|ERESOLVE' /tmp/docket.log && npm install --ignore-scripts --legacy-peer-deps; }`,
      rebuild: "npm rebuild",
    },
    pnpm: {
      // The check asks about every platform's packages, which a mirror may lack. A violation still fails.
      install: `${pnpmInstall} 2>&1 | sed '/^Progress: /d' | tee /tmp/docket.log || {
        grep -q 'failed supply-chain' /tmp/docket.log && grep -q ERR_PNPM_FETCH_404 /tmp/docket.log &&
          ${pnpmInstall} --config.trust-lockfile=true &&
          note "The registry lacks what pnpm needs to check the lockfile's age and trust, so only its hashes were checked."; }`,
      rebuild: "pnpm rebuild --recursive --config.engine-strict=false",
    },
    yarn: {
      // Yarn 1 corrupts a cache that two installs write at once.
      install: "yarn install --ignore-scripts --non-interactive --mutex file:$XDG_CACHE_HOME/yarn.mutex",
      rebuild: "npm rebuild",
    },
    bun: { install: "bun install --ignore-scripts", rebuild: "npm rebuild" },
  }[manager.name];
}

/** Keeps a manager from checking engines, installing or going online when it only runs a script. */
export function managerEnv(manager: Manager): Record<string, string> {
  // Under Plug'n'Play, neither `node` nor a test runner would find a package without Yarn.
  if (isBerry(manager)) return { YARN_NODE_LINKER: "node-modules", YARN_ENABLE_TELEMETRY: "false" };
  if (manager.name === "yarn") return { YARN_IGNORE_ENGINES: "true" };
  if (manager.name !== "pnpm") return {};
  return { pnpm_config_verify_deps_before_run: "false", npm_config_manage_package_manager_versions: "false" };
}
