/** What a sandbox takes from the machine: its programs, read-only, and nothing that is anyone's data. */
import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { mkdir, mkdtemp } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, delimiter, dirname, join } from "node:path";
import { exec, remove } from "./files.ts";

export type Machine = {
  bwrap: string;
  /** bubblewrap's arguments for the programs and their libraries. */
  mounts: string[];
  path: string[];
  overlays: boolean;
};

const systemPath = ["/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"];
const systemFolders = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"];
const systemFiles = [
  "alternatives",
  "ca-certificates/extracted",
  "fonts",
  "ld.so.cache",
  "mime.types",
  "os-release",
  "pki/ca-trust/extracted",
  "pki/tls/certs",
  "protocols",
  "services",
  "ssl/certs",
  "ssl/openssl.cnf",
].map((name) => `/etc/${name}`);

export function findProgram(name: string, path = (process.env.PATH ?? "").split(delimiter)) {
  return path.map((folder) => join(folder, name)).find((file) => existsSync(file));
}

export function needProgram(name: string, debianPackage: string): string {
  const found = findProgram(name);
  if (found) return found;
  throw new Error(
    `The sandbox needs the program "${name}", which is not on PATH. Install it, for example with: sudo apt-get install ${debianPackage}`,
  );
}

/** The parts of an installation outside the system's folders. Its `etc` may hold an npmrc with a token. */
function installation(program: string): string[] {
  const bin = dirname(program);
  if (systemFolders.some((folder) => bin.startsWith(`${folder}/`))) return [];
  const prefix = dirname(bin);
  const isShared = basename(bin) !== "bin" || [homedir(), join(homedir(), ".local"), "/"].includes(prefix);
  if (isShared) return [program];
  const parts = basename(program) === "go" ? [""] : ["bin", "lib", "include", "ssl/openssl.cnf"];
  return parts.map((part) => join(prefix, part));
}

function programs(): string[] {
  const go = findProgram("go");
  return [process.execPath, ...(go ? [go] : [])].map((program) => realpathSync(program));
}

function mountsFor(paths: string[]): string[] {
  return paths.flatMap((path) => {
    const isLink =
      systemFolders.includes(path) && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? ["--symlink", readlinkSync(path), path] : ["--ro-bind-try", path, path];
  });
}

export const isolation = ["--unshare-all", "--unshare-user", "--die-with-parent", "--cap-drop", "ALL"];

export async function inspectMachine(root: string): Promise<Machine> {
  if (process.platform !== "linux") {
    throw new Error(
      "The local sandbox needs Linux, because it is built on bubblewrap. Run Docket in a Linux virtual machine or under WSL 2.",
    );
  }
  const bwrap = needProgram("bwrap", "bubblewrap");
  const own = programs();
  const mounts = mountsFor([...systemFolders, ...systemFiles, ...own.flatMap(installation)]);
  const attempt = (...args: string[]) =>
    exec(bwrap, [...isolation, ...mounts, "--proc", "/proc", ...args, "/bin/sh", "-c", ":"]);

  await mkdir(join(root, "trash"), { recursive: true, mode: 0o700 });
  const probe = await mkdtemp(join(root, "trash", "probe-"));
  const [lower, upper, work] = [join(probe, "lower"), join(probe, "upper"), join(probe, "work")];
  await Promise.all([lower, upper, work].map((folder) => mkdir(folder)));
  const overlays = await attempt("--overlay-src", lower, "--overlay", upper, work, "/sandbox").then(
    () => true,
    () => false,
  );
  await remove(probe);
  if (!overlays) {
    await attempt().catch((error: { stderr?: string }) => {
      throw new Error(
        `bubblewrap cannot start a sandbox here (${error.stderr?.trim()}). It needs unprivileged user namespaces: on Ubuntu give bwrap an AppArmor profile that allows them, and in Docker relax the seccomp and AppArmor profiles.`,
      );
    });
  }
  return { bwrap, mounts, overlays, path: [...new Set([...own.map(dirname), ...systemPath])] };
}

export async function toolVersions({ path }: Machine): Promise<Record<string, string>> {
  const version = async (name: string, flag: string) => {
    const program = findProgram(name, path);
    const printed = program && (await exec(program, [flag], { cwd: "/" }).catch(() => undefined));
    return (printed && /\d+\.\d+(\.\d+)?/.exec(printed.stdout)?.[0]) || undefined;
  };
  const [python, go] = await Promise.all([version("python3", "--version"), version("go", "version")]);
  return {
    platform: `${process.platform}-${process.arch}`,
    node: process.versions.node,
    ...(python && { python }),
    ...(go && { go }),
  };
}
