/** What is stored of a sandbox, in its folder. A snapshot is such a folder that was moved. */
import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { unless } from "./files.ts";
import type { Network } from "./sandbox.ts";

/** Paths are the host's. */
export type Layout = {
  /** The snapshots under the disk, lowest first, when the disk is an overlay. */
  layers: string[];
  mirror?: string | undefined;
  env: Record<string, string>;
  path: string[];
  network?: Network | undefined;
};

/** A sandbox exists from the moment that this file does. */
export const layoutFile = (folder: string) => join(folder, "layout.json");

export async function readLayout(folder: string): Promise<Layout | undefined> {
  const stored = await unless(["ENOENT"], readFile(layoutFile(folder), "utf8"));
  return stored === undefined ? undefined : (JSON.parse(stored) as Layout);
}

export async function writeLayout(folder: string, layout: Layout): Promise<void> {
  await writeFile(join(folder, "draft.json"), JSON.stringify(layout));
  await rename(join(folder, "draft.json"), layoutFile(folder));
}

export const foldersUsedBy = ({ layers, mirror, network }: Layout) =>
  [...layers, mirror, network?.downloads].filter((folder) => folder !== undefined);
