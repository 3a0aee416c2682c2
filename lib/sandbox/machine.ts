/** What a sandbox takes from the machine: its programs, read-only, and nothing that is anyone's data. */
import { existsSync, lstatSync, readlinkSync } from "node:fs";
import { mkdir, mkdtemp } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { exec, remove } from "./files.ts";
import { runtimesFolder } from "./runtimes.ts";
import { findTools, onPath } from "./toolchain.ts";

export type Machine = {
  bwrap: string;
  /** bubblewrap's arguments for the programs and their libraries. */
  mounts: string[];
  path: string[];
  overlays: boolean;
};

export const systemPath = ["/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"];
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

export function needProgram(name: string, debianPackage: string): string {
  const [found] = onPath(name);
  if (found) return found;
  throw new Error(
    `The sandbox needs the program "${name}", which is not on PATH. Install it, for example with: sudo apt-get install ${debianPackage}`,
  );
}

/** Folders among the programs in which people keep settings, applications and their secrets. */
const privateFolders = ["/usr/etc", "/usr/src", "/usr/local/etc", "/usr/local/src", "/usr/local/var"];

/** The parts of a tool's installation. Its `etc` is left out, since an npmrc there may hold a token. */
function installation(program: string): string[] {
  const prefix = dirname(dirname(program));
  if (["/usr", "/usr/local"].includes(prefix)) return [];
  const isShared = !program.includes("/bin/") || [homedir(), join(homedir(), ".local"), "/"].includes(prefix);
  if (isShared) return [program];
  const parts = basename(program) === "go" ? [""] : ["bin", "lib", "include", "ssl/openssl.cnf"];
  return parts.map((part) => join(prefix, part));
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
  for (const program of ["flock", "prlimit", "setsid"]) needProgram(program, "util-linux");
  const tools = findTools();
  const ownFolders = [root, process.cwd(), homedir()].filter(
    (folder) => folder.startsWith("/usr/") && !/^\/usr\/(local|bin|sbin|lib|share)$/.test(folder),
  );
  const hidden = [...privateFolders, ...ownFolders].filter((folder) => existsSync(folder));
  const outermost = [...new Set(hidden)].filter(
    (one) => !hidden.some((other) => one.startsWith(`${other}/`)),
  );
  const mounts = [
    ...mountsFor([...systemFolders, ...systemFiles]),
    ...outermost.flatMap((folder) => ["--tmpfs", folder]),
    ...mountsFor([...tools.node, ...tools.go].flatMap(installation)),
    ...mountsFor([runtimesFolder(root)]),
    ...outermost.flatMap((folder) => ["--remount-ro", folder]),
  ];
  const attempt = (...args: string[]) =>
    exec(bwrap, [...isolation, ...mounts, "--proc", "/proc", ...args, "/bin/sh", "-c", ":"]);

  for (const folder of [join(root, "trash"), runtimesFolder(root)])
    await mkdir(folder, { recursive: true, mode: 0o700 });
  const probe = await mkdtemp(join(root, "trash", "probe-"));
  const [lower, upper] = [join(probe, "lower"), join(probe, "upper")];
  // Commands overlap, so the kernel has to accept two mounts of one disk.
  const scratches = [join(probe, "one"), join(probe, "two")];
  await Promise.all([lower, upper, ...scratches].map((folder) => mkdir(folder)));
  const overlays = await attempt(
    ...scratches.flatMap((scratch) => [
      "--overlay-src",
      lower,
      "--overlay",
      upper,
      scratch,
      `/${basename(scratch)}`,
    ]),
  ).then(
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
  const defaults = [tools.node[0], tools.go[0]].flatMap((program) => (program ? [dirname(program)] : []));
  return { bwrap, mounts, overlays, path: [...new Set([...defaults, ...systemPath])] };
}
