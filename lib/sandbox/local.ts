/** Sandboxes on this machine. All of their state is in one folder, which any process may share. */
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { type Layout, type Limits, ownEtc } from "./bubblewrap.ts";
import { claim, keepSnapshot, snapshotFolder } from "./cache.ts";
import { startDetached, waitDetached } from "./detached.ts";
import { digest, entries, exec, moveToTrash, remove, unless } from "./files.ts";
import { inspectMachine, type Machine, toolVersions } from "./machine.ts";
import { listTags, mirrorWith } from "./mirror.ts";
import { killCommand } from "./processes.ts";
import { runAttached } from "./run.ts";
import { type Sandbox, type Sandboxes, type SandboxSpec, SnapshotMissing } from "./sandbox.ts";

export type LocalOptions = Partial<Limits> & {
  /** Set to false to copy snapshots even where overlays work. */
  overlays?: boolean;
};

const gibibyte = 1024 ** 3;
const isName = (name: string) => /^\w[\w.-]{0,199}$/.test(name);

export function localSandboxes(directory: string, options: LocalOptions = {}): Sandboxes {
  const root = resolve(directory);
  const limits = { memoryBytes: 4 * gibibyte, processes: 2048, fileBytes: 4 * gibibyte, ...options };
  let inspected: Machine | undefined;
  let versions: Record<string, string> | undefined;
  const machine = async () => (inspected ??= await inspectMachine(root));

  function folderOf(name: string): string {
    if (!isName(name))
      throw new Error(`"${name}" cannot name a sandbox: use letters, digits, ".", "-" and "_".`);
    return join(root, "sandboxes", name);
  }
  const layoutFile = (name: string) => join(folderOf(name), "layout.json");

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
    const trashed = await moveToTrash(root, folderOf(name));
    if (!trashed) return;
    for (const id of await entries(join(trashed, "commands"))) killCommand(join(trashed, "commands", id));
    await remove(trashed);
  }

  async function create(name: string, spec: SandboxSpec = {}): Promise<Sandbox> {
    const folder = folderOf(name);
    const overlays = (await machine()).overlays && options.overlays !== false;
    const snapshot = spec.from === undefined ? undefined : snapshotFolder(root, spec.from);
    const downloads = spec.network?.downloads && join(root, "downloads", digest(spec.network.downloads));
    const layout: Layout = {
      lower: overlays ? snapshot : undefined,
      mirror: spec.history && (await mirrorWith(root, spec.history.source, spec.history.commits)),
      env: spec.env ?? {},
      path: spec.path ?? [],
      network: spec.network && { ...spec.network, downloads },
    };
    await destroy(name);
    if (snapshot && !existsSync(snapshot))
      throw new SnapshotMissing(`The cache has no snapshot ${spec.from}.`);
    const parts = ["tmp", "commands", ...(snapshot ? ["disk"] : ["disk/work", "disk/home"])];
    await Promise.all(parts.map((part) => mkdir(join(folder, part), { recursive: true, mode: 0o700 })));
    await Promise.all(Object.entries(ownEtc).map(([file, text]) => writeFile(join(folder, file), text)));
    if (snapshot && !overlays)
      await exec("cp", ["-a", "--reflink=auto", "-T", snapshot, join(folder, "disk")]);
    // The sandbox exists from the moment that this file does.
    await writeFile(join(folder, "draft.json"), JSON.stringify(layout));
    await rename(join(folder, "draft.json"), layoutFile(name));
    return open(name, layout);
  }

  return {
    create,
    destroy,
    async get(name) {
      const stored = await unless(["ENOENT"], readFile(layoutFile(name), "utf8"));
      return stored === undefined ? undefined : open(name, JSON.parse(stored) as Layout);
    },
    list: async () => (await entries(join(root, "sandboxes"))).filter(isName).sort(),
    toolchain: async () => (versions ??= await toolVersions(await machine())),
    tags: listTags,
    hasSnapshot: async (key) => existsSync(snapshotFolder(root, key)),
    claim: (key, name) => claim(root, key, name, (holder) => existsSync(layoutFile(holder))),
    async snapshot(name, key) {
      await keepSnapshot(root, join(folderOf(name), "disk"), key);
      await destroy(name);
    },
  };
}
