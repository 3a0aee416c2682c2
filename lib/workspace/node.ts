/** Installs a JavaScript project. */
import { workTree } from "#lib/sandbox/sandbox.ts";
import { commandsOf, type Manager, managerEnv, prepareManager } from "./managers.ts";
import { installInputs, lockfiles } from "./packages.ts";
import type { Recipe } from "./recipe.ts";
import { quote } from "./shell.ts";
import type { Survey } from "./survey.ts";
import type { ProjectSettings } from "./types.ts";

const installEnv = `
export CI=true HUSKY=0 PUPPETEER_SKIP_DOWNLOAD=1 CYPRESS_INSTALL_BINARY=0 PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD=1
export npm_config_cache=$XDG_CACHE_HOME/npm npm_config_engine_strict=false npm_config_loglevel=error
export npm_config_fetch_retry_mintimeout=500 npm_config_fetch_retry_maxtimeout=5000
export GIT_CONFIG_COUNT=2 GIT_CONFIG_{KEY_0,KEY_1}=url.https://github.com/.insteadOf
export GIT_CONFIG_VALUE_0=ssh://git@github.com/ GIT_CONFIG_VALUE_1=git://github.com/
node_prefix=$(dirname "$(dirname "$(realpath "$(command -v node)")")")
[ ! -d "$node_prefix/include/node" ] || export npm_package_config_node_gyp_nodedir=$node_prefix npm_config_nodedir=$node_prefix
`;

// A lockfile names whatever mirror its writer used. Its hashes still hold when the same files come
// from this machine's registry. Prints the hosts of the tarballs that no registry has.
const redirectLockfiles = String.raw`
const registry = process.env.npm_config_registry.replace(/\/?$/, "/");
const configured = Object.entries(process.env).filter(([name]) => /^npm_config_.*registry$/.test(name));
const allowed = [...configured.map(([, url]) => url), ...process.argv.slice(1)];
const hosts = allowed.map((url) => URL.canParse(url) && new URL(url).host || url);
const foreign = new Set();
for (const file of ["package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock"]) {
  if (!fs.existsSync(file)) continue;
  const text = fs.readFileSync(file, "utf8");
  fs.writeFileSync(file, text.replace(/https?:\/\/([^\/\s"']+)[^\s"'#,}]*?\.t(?:ar\.)?gz(?:\?[^\s"'#,}]*)?/g, (url, host) => {
    if (hosts.includes(host)) return url;
    const found = /\/((?:@[^\/]+\/)?[^\/]+)\/(?:-|download)\/(?:@[^\/]+\/)?([^\/?]+)(?:\?.*)?$/.exec(url.replace(/%2f/gi, "/"));
    if (!found || found[1] === "releases") foreign.add(host);
    return foreign.has(host) ? url : registry + found[1] + "/-/" + found[2];
  }));
}
console.log([...foreign].join(", "));
`;

export function nodeRecipe(survey: Survey, manager: Manager, project: ProjectSettings): Recipe {
  const { install, rebuild } = commandsOf(manager);
  const allowed = (project.registries ?? []).map(quote).join(" ");
  const hasLockfile = lockfiles.some((file) => survey.files.has(file));
  return {
    tool: "node",
    registry: "npm",
    prepare: `${installEnv}${prepareManager(manager)}
      foreign=${hasLockfile ? `$(node -e ${quote(redirectLockfiles)} -- ${allowed})` : ""}`,
    install: `
      install_packages() { ${install}; }
      install_packages || {
        [ -n "$foreign" ] || exit 1
        rm -rf node_modules ${lockfiles.join(" ")}
        install_packages || exit
        note "The lockfile names a tarball at $foreign, which is not an allowed registry, so the versions came from package.json."
      }
      timeout --foreground 300 ${rebuild} ||
        note "A dependency's install script failed, so that dependency may not work."`,
    rebuilds: true,
    inputs: installInputs(survey, manager.name !== "npm"),
    env: {
      npm_config_audit: "false",
      npm_config_fund: "false",
      npm_config_update_notifier: "false",
      ...managerEnv(manager),
    },
    path: [`${workTree}/node_modules/.bin`],
  };
}
