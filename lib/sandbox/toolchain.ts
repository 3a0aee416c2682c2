/** The language tools that are installed on this machine, and the choice between their versions. */
import { existsSync, globSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import semver from "semver";
import { exec } from "./files.ts";
import { fetchedRuntimes, fetchRuntime } from "./runtimes.ts";
import type { Toolchain } from "./sandbox.ts";

const nodeManagers = [
  ".nvm/versions/node/*",
  ".local/share/fnm/node-versions/*/installation",
  ".local/share/mise/installs/node/*",
  ".asdf/installs/nodejs/*",
  ".volta/tools/image/node/*",
];

export const onPath = (name: string, path = (process.env.PATH ?? "").split(delimiter)) =>
  path.map((folder) => join(folder, name)).filter((file) => existsSync(file));

/** Real paths, the default first. A version manager's shim is no use without its home folder. */
function installed(name: string, files: string[]): string[] {
  const real = files.map((file) => realpathSync(file));
  return [...new Set(real)].filter((file) => file.endsWith(`/bin/${name}`));
}

export function findTools(): { node: string[]; go: string[] } {
  const managed = globSync(
    nodeManagers.map((pattern) => `${pattern}/bin/node`),
    { cwd: homedir() },
  );
  const nodes = installed("node", [...onPath("node"), ...managed.map((file) => join(homedir(), file))]);
  return {
    node: [...new Set([realpathSync(process.execPath), ...nodes])],
    go: installed("go", onPath("go")),
  };
}

async function versionOf(program: string, flag: string): Promise<string | undefined> {
  if (program === process.execPath) return process.versions.node;
  const printed = await exec(program, [flag], { cwd: "/", timeout: 30_000 }).catch(() => undefined);
  return semver.coerce(printed?.stdout)?.version;
}

async function firstFitting(tool: string, programs: string[], range: string) {
  for (const program of programs) {
    const version = await versionOf(program, tool === "go" ? "version" : "--version");
    if (version && semver.satisfies(version, range)) return { program, version };
  }
  return undefined;
}

export async function chooseToolchain(
  wanted: Record<string, string>,
  systemPath: string[],
  root: string,
): Promise<Toolchain> {
  const own = new Map(Object.entries({ ...findTools(), python: onPath("python3", systemPath) }));
  const chosen: Toolchain = { versions: { platform: `${process.platform}-${process.arch}` }, path: [] };
  for (const [tool, range] of Object.entries(wanted)) {
    const programs = own.get(tool) ?? [];
    const fetched = async () => firstFitting(tool, await fetchedRuntimes(root, tool), range);
    const found =
      (await firstFitting(tool, programs, range)) ??
      (await fetched()) ??
      (onPath("micromamba").length > 0 && (await fetchRuntime(root, tool, range))
        ? await fetched()
        : undefined) ??
      (await firstFitting(tool, programs, "*"));
    if (found) chosen.versions[tool] = found.version;
    if (found && found.program !== programs[0]) chosen.path.push(dirname(found.program));
  }
  return chosen;
}
