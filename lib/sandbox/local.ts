/** Sandboxes on this machine. All of their state is in one folder, which any process may share. */
import { existsSync, statSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { ownEtc } from "./bubblewrap.ts";
import { claim, evict, touch } from "./cache.ts";
import { startDetached, waitDetached } from "./detached.ts";
import { digest, entries, exec, moveToTrash, remove, unless } from "./files.ts";
import { forgetSource } from "./forget.ts";
import { type Layout, layoutFile, readLayout, writeLayout } from "./layout.ts";
import type { Limits } from "./limits.ts";
import { inspectMachine, type Machine, systemPath } from "./machine.ts";
import { memoryIn } from "./memory.ts";
import { listTags, mirrorWith } from "./mirror.ts";
import { killCommands } from "./processes.ts";
import { runAttached } from "./run.ts";
import { type Sandbox, type Sandboxes, type SandboxSpec, SnapshotMissing } from "./sandbox.ts";
import { chooseToolchain } from "./toolchain.ts";

export type LocalOptions = Partial<Limits> & {
  /** The size that snapshots, mirrors and downloads are trimmed to. */
  cacheBytes?: number;
  /** Set to false to copy snapshots even where overlays work. */
  overlays?: boolean;
};

const gibibyte = 1024 ** 3;
const defaults = {
  memoryBytes: 6 * gibibyte,
  processes: 512,
  fileBytes: 4 * gibibyte,
  cacheBytes: 20 * gibibyte,
};
const isName = (name: string) => /^\w[\w.-]{0,199}$/.test(name);
const ownerOnly = { recursive: true, mode: 0o700 };

export function localSandboxes(directory: string, options: LocalOptions = {}): Sandboxes {
  const root = resolve(directory);
  const limits = { ...defaults, ...options };
  let inspected: Machine | undefined;
  const machine = async () => (inspected ??= await inspectMachine(root));
  const usesOverlays = async () => options.overlays !== false && (await machine()).overlays;

  function folderOf(name: string): string {
    if (isName(name)) return join(root, "sandboxes", name);
    throw new Error(`"${name}" cannot name a sandbox: use letters, digits, ".", "-" and "_".`);
  }

  // A snapshot of an overlay holds only what changed, so it is no use as the source of a copy.
  const snapshotFolder = async (key: string) =>
    join(root, "snapshots", digest(`${await usesOverlays()} ${key}`));

  function open(name: string, layout: Layout): Sandbox {
    const folder = folderOf(name);
    const place = async () => ({ machine: await machine(), limits, folder, layout });
    return {
      name,
      run: async (command) => runAttached(await place(), command),
      start: async (id, command) => startDetached(await place(), id, command),
      wait: (id, ms) => waitDetached(folder, id, ms),
    };
  }

  async function destroy(name: string): Promise<void> {
    // Moved first, so that no command can start after the others were killed.
    await moveToTrash(root, folderOf(name));
    // The trash also holds what a process that died at this point left behind.
    for (const entry of await entries(join(root, "trash"))) {
      const folder = join(root, "trash", entry);
      const age = Date.now() - (statSync(folder, { throwIfNoEntry: false })?.ctimeMs ?? Date.now());
      if (!entry.startsWith(`${name}~`) && age < 10 * 60_000) continue;
      await killCommands(folder);
      await remove(folder);
    }
  }

  async function makeDisk(disk: string, from: string | undefined): Promise<string[]> {
    if (from === undefined) {
      await Promise.all(["work", "home"].map((part) => mkdir(join(/* turbopackIgnore: true */ disk, part))));
      return [];
    }
    const snapshot = await snapshotFolder(from);
    const layout = (await touch(snapshot)) && (await readLayout(snapshot));
    if (!layout) throw new SnapshotMissing(`The cache has no snapshot "${from}".`);
    if (await usesOverlays()) return [...layout.layers, snapshot];
    await exec("cp", ["-a", "--reflink=auto", "-T", join(snapshot, "disk"), disk]);
    return [];
  }

  async function downloadsFolder(key: string | undefined): Promise<string | undefined> {
    const folder = key && join(root, "downloads", digest(key));
    if (folder && !(await touch(folder))) await mkdir(folder, ownerOnly);
    return folder;
  }

  async function create(name: string, spec: SandboxSpec = {}): Promise<Sandbox> {
    const folder = folderOf(name);
    await machine();
    const mirror = spec.history && (await mirrorWith(root, spec.history.source, spec.history.commits));
    const network = spec.network && {
      ...spec.network,
      downloads: await downloadsFolder(spec.network.downloads),
    };
    await destroy(name);
    try {
      await mkdir(folder, ownerOnly);
      await Promise.all([
        ...["tmp", "commands", "disk"].map((part) => mkdir(join(/* turbopackIgnore: true */ folder, part))),
        ...Object.entries(ownEtc).map(([file, text]) =>
          writeFile(join(/* turbopackIgnore: true */ folder, file), text),
        ),
      ]);
      const layers = await makeDisk(join(folder, "disk"), spec.from);
      const layout = { layers, mirror, network, env: spec.env ?? {}, path: spec.path ?? [] };
      await writeLayout(folder, layout);
      return open(name, layout);
    } catch (error) {
      await destroy(name);
      throw error;
    }
  }

  async function snapshot(name: string, key: string): Promise<void> {
    const target = await snapshotFolder(key);
    await mkdir(join(root, "snapshots"), ownerOnly);
    await killCommands(folderOf(name));
    // One rename both ends the sandbox and makes the snapshot, so a kill never leaves half of one.
    await unless(["ENOENT", "ENOTEMPTY", "EEXIST"], rename(folderOf(name), target));
    await Promise.all([destroy(name), remove(join(target, "tmp")), remove(join(target, "commands"))]);
    await evict(root, limits.cacheBytes);
  }

  return {
    create,
    destroy,
    snapshot,
    async get(name) {
      const layout = await readLayout(folderOf(name));
      return layout && open(name, layout);
    },
    list: async () => (await entries(join(root, "sandboxes"))).filter(isName).sort(),
    toolchain: (wanted) => chooseToolchain(wanted, systemPath, root),
    tags: listTags,
    memory: (sourceKey) => memoryIn(join(root, "memory", digest(sourceKey))),
    forget: (sourceKey) => forgetSource(root, sourceKey),
    hasSnapshot: async (key) => existsSync(await snapshotFolder(key)),
    claim: (key, name) => claim(root, key, name, (holder) => existsSync(layoutFile(folderOf(holder)))),
  };
}
