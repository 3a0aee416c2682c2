/**
 * In place of a microVM: a folder as the disk, and bubblewrap around each command. There is one user, so
 * `sudo` is that user with every capability. It runs the tests' own code, and is no boundary against others'.
 */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ownEtc } from "#lib/sandbox/bubblewrap.ts";
import { exec } from "#lib/sandbox/files.ts";
import type { Machine as Host } from "#lib/sandbox/machine.ts";
import { killGroup } from "#lib/sandbox/processes.ts";
import { firewall, type Policy } from "./firewall.ts";

/** A snapshot's disk. Its `/sandbox` lies on those of `layers`, which saves copying dependencies. */
export type Disk = { root: string; layers: string[] };
export type Image = { host: Host; env: Record<string, string>; certificates: string };
export type Spawn = { command: string; args: string[]; env: Record<string, string>; sudo: boolean };

const proxy = "http://127.0.0.1:3128";
const authorities = "/etc/authorities.pem";
const bridge = `
socat TCP-LISTEN:3128,bind=127.0.0.1,fork,nodelay,backlog=512 UNIX-CONNECT:/run/firewall >/dev/null 2>&1 &
until (: <>/dev/tcp/127.0.0.1/3128) 2>/dev/null; do sleep 0.005; done
exec "$@"`;

async function makeDisk(
  folder: string,
  { host, certificates }: Image,
  from: Disk | undefined,
): Promise<Disk> {
  const root = join(folder, "root");
  if (from) {
    const copy = 'shopt -s extglob; mkdir -p "$2/sandbox"; cp -a "$1"/$3 "$2"';
    await exec("bash", ["-c", copy, "copy", from.root, root, host.overlays ? "!(sandbox)" : "*"]);
    return { root, layers: host.overlays ? [...from.layers, from.root] : [] };
  }
  for (const part of ["etc", "tmp", "vercel", "sandbox"]) await mkdir(join(root, part), { recursive: true });
  for (const [name, text] of Object.entries(ownEtc)) await writeFile(join(root, "etc", name), text);
  await writeFile(join(root, authorities), certificates);
  for (const [index, word] of host.mounts.entries()) {
    if (word === "--symlink") await symlink(`${host.mounts[index + 1]}`, `${root}${host.mounts[index + 2]}`);
  }
  return { root, layers: [] };
}

export async function bootMachine(directory: string, image: Image, policy: () => Policy, from?: Disk) {
  const folder = await mkdtemp(join(directory, "vm-"));
  const disk = await makeDisk(folder, image, from);
  const gate = firewall(policy).listen(join(folder, "gate"));
  const children = new Set<ChildProcess>();
  const { bwrap, mounts, path } = image.host;
  const programs = mounts.filter(
    (_, index) => !mounts.slice(Math.max(0, index - 2), index + 1).includes("--symlink"),
  );
  let isOn = true;

  async function start({ command, args, env, sudo }: Spawn) {
    const overlay = disk.layers.length > 0 && [
      ...disk.layers.flatMap((layer) => ["--overlay-src", join(layer, "sandbox")]),
      ...["--overlay", join(disk.root, "sandbox"), await mkdtemp(join(folder, "work-")), "/sandbox"],
    ];
    const current = policy();
    const isClosed = "mode" in current && current.mode === "deny-all";
    const line = [
      ...["--unshare-all", "--unshare-user", "--die-with-parent", "--uid", "1000", "--gid", "1000"],
      ...[
        sudo ? "--cap-add" : "--cap-drop",
        "ALL",
        "--bind",
        disk.root,
        "/",
        ...programs,
        ...(overlay || []),
      ],
      // With bubblewrap's own `--dev`, a command could not mount a `/proc` of its own.
      ...["--proc", "/proc", "--tmpfs", "/dev", "--symlink", "/proc/self/fd", "/dev/fd"],
      ...["stdin", "stdout", "stderr"].flatMap((name, fd) => ["--symlink", `fd/${fd}`, `/dev/${name}`]),
      ...["null", "zero", "random", "urandom"].flatMap((name) => [
        "--dev-bind",
        `/dev/${name}`,
        `/dev/${name}`,
      ]),
      ...["--tmpfs", "/run", "--bind", join(folder, "gate"), "/run/firewall", "--chdir", "/vercel"],
      // Where a real machine has its agent's socket.
      ...["--dir", "/run/vercel/share"],
      ...(isClosed ? [] : ["bash", "--norc", "-c", bridge, "bridge"]),
      ...[command, ...args],
    ];
    const variables: Record<string, string> = {
      ...{ PATH: path.join(":"), HOME: sudo ? "/root" : "/vercel", http_proxy: proxy, https_proxy: proxy },
      ...{ NODE_EXTRA_CA_CERTS: authorities, SSL_CERT_FILE: authorities, ...image.env, ...env },
    };
    const child = spawn(bwrap, line, {
      env: variables as NodeJS.ProcessEnv,
      detached: true,
      stdio: ["ignore", "pipe", "pipe"],
    });
    children.add(child.on("close", () => children.delete(child)));
    if (!isOn) kill(child);
    return child;
  }

  async function halt(): Promise<void> {
    isOn = false;
    await Promise.all([...children].map((child) => once(kill(child), "close")));
    gate.close().closeAllConnections();
  }
  return { disk, start, halt };
}

function kill(child: ChildProcess): ChildProcess {
  killGroup(child.pid);
  return child;
}

export type Machine = Awaited<ReturnType<typeof bootMachine>>;
