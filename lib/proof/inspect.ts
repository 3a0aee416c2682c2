/** Reads what a change is made of. Git runs in a sandbox, and nothing is checked out. */
import { posix } from "node:path";
import type { Sandbox } from "#lib/sandbox/sandbox.ts";
import { read } from "#lib/workspace/shell.ts";
import type { Host } from "#lib/workspace/types.ts";
import { openSource } from "#lib/workspace/workspace.ts";
import { mayBeSource } from "./imports.ts";
import { isBabelConfig, isRunnerConfig } from "./test-paths.ts";
import type { ProofRequest } from "./types.ts";

export type File = {
  hash: string;
  mode: string;
  /** Missing where the file was not read: it is unchanged, binary or very large. */
  text?: string | undefined;
  /** A script's relative imports. They are read only if a changed file's part depends on them. */
  imports?: string[];
};
export type Tree = { hash: string; files: Map<string, File> };
export type Inspection = { base: Tree; head: Tree; baseTime: number };

const maxFileBytes = 2 * 1024 * 1024;
const maxTotalBytes = 96 * 1024 * 1024;

const isSettings = (path: string) =>
  !path.includes("node_modules/") &&
  (posix.basename(path) === "package.json" || isRunnerConfig(path) || isBabelConfig(path));

export const headSource = ({ head }: ProofRequest) => ("commit" in head ? head : ("patch" as const));

export async function inspect(request: ProofRequest, host: Host): Promise<Inspection> {
  const name = `${request.name}-inspect`;
  const changes = { from: headSource(request) };
  try {
    const { sandbox, tree } = await openSource(
      { name, commit: request.base, changes, checkOut: false },
      host,
    );
    if ("tree" in request.head && tree !== request.head.tree) {
      throw new Error(
        `The patch gives the tree ${tree}, and not ${request.head.tree}, which was to be proven.`,
      );
    }
    const list = async (revision: string) => {
      const script = 'git rev-parse "$1^{tree}" && git ls-tree -r -l -z "$1"';
      return parseTree(`${await read(sandbox, "list the files", { script, args: [revision] })}`);
    };
    const dating = { script: 'git log -1 --format=%ct "$1"', args: [request.base] };
    const [base, head, seconds] = await Promise.all([
      list(request.base),
      list(tree),
      read(sandbox, "date the base", dating),
    ]);

    const isChanged = (path: string) => base.files.get(path)?.hash !== head.files.get(path)?.hash;
    const doubtful = [...base.files.keys(), ...head.files.keys()].filter(
      (path) => isChanged(path) && mayBeSource(path),
    );
    if (doubtful.some((path) => base.files.has(path))) await readImports(sandbox, base);
    if (doubtful.some((path) => !base.files.has(path))) await readImports(sandbox, head);

    let budget = maxTotalBytes;
    const wanted = [...base.files, ...head.files].filter(([path, { size }]) => {
      if (!(isChanged(path) || isSettings(path)) || !(size <= Math.min(maxFileBytes, budget))) return false;
      budget -= size;
      return true;
    });
    const stdin = Buffer.from(wanted.map(([, { hash }]) => `${hash}\n`).join(""));
    const contents = await read(sandbox, "read the change", { script: "git cat-file --batch=", stdin });
    let offset = 0;
    for (const [, file] of wanted) {
      const content = contents.subarray(offset + 1, offset + 1 + file.size);
      if (!content.includes(0)) file.text = content.toString();
      offset += file.size + 2;
    }
    return { base, head, baseTime: 1000 * Number(`${seconds}`) };
  } finally {
    await host.sandboxes.destroy(name);
  }
}

const relativeImport = String.raw`\b(from|import|require)[ (]*["']\.\.?/[^"']*`;
const scripts = ["*.[jt]s", "*.[cm][jt]s", "*.[jt]sx", "*.vue", "*.svelte", ":!*node_modules/*"];

async function readImports(sandbox: Sandbox, { hash, files }: Tree): Promise<void> {
  // git grep exits 1 when nothing matches.
  const script = 'git grep -I -o -z -E -e "$@" || [ $? = 1 ]';
  const found = await read(sandbox, "read the imports", {
    script,
    args: [relativeImport, hash, "--", ...scripts],
  });
  for (const [, path = "", specifier = ""] of `${found}`.matchAll(/^\w+:([^\0\n]+)\0[^"'\n]*["'](.*)$/gm)) {
    const file = files.get(path);
    if (file) file.imports = [...(file.imports ?? []), specifier];
  }
}

function parseTree(listing: string) {
  const hash = listing.slice(0, listing.indexOf("\n"));
  const entries = listing.slice(hash.length).matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]+)/g);
  const files = new Map<string, File & { size: number }>();
  for (const [, mode = "", hash = "", size, path = ""] of entries) {
    files.set(path, { mode, hash, size: Number(size) });
  }
  return { hash, files };
}
