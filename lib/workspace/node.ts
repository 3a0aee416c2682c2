/** Installs a JavaScript project. */
import { workTree } from "#lib/sandbox/sandbox.ts";
import { disarmHooks } from "./hooks.ts";
import { dropTarballs, inNode, redirectLockfiles } from "./lockfiles.ts";
import { commandsOf, type Manager, managerEnv, prepareManager } from "./managers.ts";
import {
  dependenciesOf,
  hasLockfile,
  impliedWorkspaces,
  installInputs,
  lockfiles,
  packagesOf,
} from "./packages.ts";
import type { Recipe } from "./recipe.ts";
import { quote } from "./shell.ts";
import { hideSource } from "./source-use.ts";
import type { Survey } from "./survey.ts";
import type { ProjectSettings } from "./types.ts";
import { dropUnreachable } from "./unreachable.ts";

const logs = "/tmp/docket.logs";

const installEnv = `
export CI=true HUSKY=0 PUPPETEER_SKIP_DOWNLOAD=1 CYPRESS_INSTALL_BINARY=0 PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD=1
export npm_config_cache=$XDG_CACHE_HOME/npm npm_config_engine_strict=false npm_config_loglevel=error
export npm_config_fetch_retry_mintimeout=500 npm_config_fetch_retry_maxtimeout=5000
export GIT_CONFIG_COUNT=2 GIT_CONFIG_{KEY_0,KEY_1}=url.https://github.com/.insteadOf
export GIT_CONFIG_VALUE_0=ssh://git@github.com/ GIT_CONFIG_VALUE_1=git://github.com/
node_prefix=$(dirname "$(dirname "$(realpath "$(command -v node)")")")
[ ! -d "$node_prefix/include/node" ] || export npm_package_config_node_gyp_nodedir=$node_prefix npm_config_nodedir=$node_prefix
`;

/** Any manager but the machine's npm has to be downloaded, if only to run scripts. */
function needsNothing(survey: Survey, manager: Manager): boolean {
  const [root, ...workspaces] = packagesOf(survey).values();
  if (!root || !survey.manifests.has(".") || workspaces.length > 0) return false;
  return Object.keys(dependenciesOf(root)).length === 0 && prepareManager(manager) === "";
}

export function nodeRecipe(survey: Survey, manager: Manager, project: ProjectSettings): Recipe {
  const bare: Recipe = {
    tool: "node",
    prepare: "",
    install: "",
    rebuilds: true,
    inputs: null,
    covered: [],
    env: {
      npm_config_audit: "false",
      npm_config_fund: "false",
      npm_config_update_notifier: "false",
      ...managerEnv(manager),
    },
    path: [`${workTree}/node_modules/.bin`],
  };
  if (project.install === undefined && needsNothing(survey, manager)) return bare;

  const { install, rebuild } = commandsOf(manager);
  const folders = [...packagesOf(survey).keys()];
  const { inputs, covered } = installInputs(survey, manager.name !== "npm");
  const implied = impliedWorkspaces(survey);
  return {
    ...bare,
    registry: "npm",
    prepare: `${installEnv}${prepareManager(manager)}
      ${hasLockfile(survey) ? inNode(redirectLockfiles, lockfiles, project.registries ?? []) : ""}`,
    install: `
      ${implied ? `npm pkg set --json ${quote(`workspaces=${JSON.stringify(implied)}`)}` : ""}
      export npm_config_logs_dir=${logs}
      until rm -rf ${logs}; mkdir ${logs}; { ${install}; } 2>&1 | tee ${logs}/printed; do
        dropped=$(${inNode(dropTarballs, lockfiles, folders)})
        [ -n "$dropped" ] || dropped=$(${inNode(dropUnreachable, folders, logs)} 2>/dev/null)
        [ -n "$dropped" ] || exit 1
        note "$dropped"
      done
      ${disarmHooks(survey)}${hideSource(covered)}
      timeout --foreground 300 ${rebuild} ||
        note "A dependency's install script failed, so that dependency may not work. Such scripts cannot see the project's source."`,
    inputs,
    covered,
  };
}
