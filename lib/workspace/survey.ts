/** Reads, in one command and without a checkout, all that decides how a tree is installed and built. */
import { posix } from "node:path";
import { z } from "zod";
import type { Sandbox } from "#lib/sandbox/sandbox.ts";
import { read } from "./shell.ts";
import { makeTree, type TreeRequest } from "./tree.ts";
import type { Host } from "./types.ts";

const strings = z.record(z.string(), z.string()).catch({});
const text = z.string().optional().catch(undefined);

const manifestSchema = z.looseObject({
  name: text,
  version: text,
  main: text,
  exports: z.unknown().optional(),
  packageManager: text,
  scripts: strings,
  engines: strings,
  volta: strings,
  dependencies: strings,
  devDependencies: strings,
  optionalDependencies: strings,
  peerDependencies: strings,
});

export type Manifest = z.infer<typeof manifestSchema>;

export type Survey = {
  tree: string;
  /** The hash of every file, by path. */
  files: Map<string, string>;
  /** Every package.json that parses, by its folder; the root's is ".". */
  manifests: Map<string, Manifest>;
  /** Small settings files, and the line of each lockfile that gives its format, by path. */
  heads: Map<string, string>;
  /** The files that choose a toolchain, as the commit has them. No change may be a fix by choosing another. */
  versionFiles: Map<string, string>;
  /** A hash of package-lock.json that leaves out the project's own version numbers. */
  npmLockDigest: string;
  /** What the JavaScript and TypeScript tests import, and where the source imports its own package by name. */
  imports: { file: string; specifier: string }[];
};

const script = String.raw`
export GIT_INDEX_FILE=/tmp/docket.survey
git read-tree "$tree"
echo "$tree"; git ls-files -z --stage
search() { printf '\0\0\0\1'; git grep --cached -z -I "$@" || [ $? = 1 ]; }
search -e '' -- ':(glob)**/package.json' ':(glob)**/.gitignore' pnpm-workspace.yaml .npmrc \
  ':(glob)**/jest.config.*' ':(glob)**/vite.config.*' ':(glob)**/vitest.*' ':(exclude,glob)**/node_modules/**'
search -E -e '^(lockfileVersion|__metadata):' -- pnpm-lock.yaml yarn.lock
search -o -E -e "(from|import|require) *\(? *['\"][^'\" ]+['\"]" -- \
  ':(glob)**/*[._-]test.*[jt]s*' ':(glob)**/*[._-]spec.*[jt]s*' ':(glob)**/test.*[jt]s' \
  ':(glob)**/test/**/*.*[jt]s*' ':(glob)**/tests/**/*.*[jt]s*' ':(glob)**/__tests__/**/*.*[jt]s*' ':(glob)**/spec/**/*.*[jt]s*' \
  ':(exclude,glob)**/node_modules/**' ':(exclude,glob)**/*fixture*/**' ':(exclude,glob)**/*.snap' ':(exclude,glob)**/*.json'
own=$(git cat-file blob :package.json 2>/dev/null | sed -nE 's/^(  |\t)"name": *"([@[:alnum:]/._-]+)".*/\2/p' || true)
git grep --cached -z -I -o -E -e "^(import [^t].*|\}) from ['\"]$own['\"]" -- ':(glob)*/src/**/*.[jt]s' ':(glob)src/**/*.[jt]s' \
  ':(exclude)*example*' ':(exclude)*demo*' ':(exclude)*docs*' ':(exclude)*site*' ':(exclude)*playground*' || [ $? = 1 ]
printf '\0\0\0\1'
git grep -z -I -e '' HEAD -- .nvmrc .node-version .tool-versions package.json go.mod || [ $? = 1 ]
printf '\0\0\0\1'
{ git cat-file blob :package-lock.json 2>/dev/null || true; } | awk '
  /^  "/ { packages = /^  "packages"/ }
  /^    "/ { own = packages && !/node_modules\// }
  !(/^  "version"/ || own && /^      "version"/)' | git hash-object --stdin
`;

const matches = (output: string) =>
  [...output.matchAll(/([^\0]*)\0([^\n]*)\n/g)].map(([, file = "", line = ""]) => ({ file, line }));

function textsIn(output: string): Map<string, string> {
  const texts = new Map<string, string>();
  for (const { file, line } of matches(output)) texts.set(file, `${texts.get(file) ?? ""}${line}\n`);
  return texts;
}

export function parseManifest(source: string): Manifest | undefined {
  try {
    return manifestSchema.parse(JSON.parse(source.replace(/^\uFEFF/, "")));
  } catch {
    return undefined;
  }
}

export async function survey(sandbox: Sandbox, request: TreeRequest, host: Host): Promise<Survey> {
  const made = await makeTree(request, host);
  const output = await read(sandbox, "read the source", { script: made.script + script, stdin: made.stdin });
  const [listing = "", whole = "", locks = "", imports = "", versionFiles = "", npmLockDigest = ""] = output
    .toString()
    .split("\0\0\0\x01");

  const heads = textsIn(whole + locks);
  const manifests = new Map<string, Manifest>();
  for (const [file, source] of heads) {
    const manifest = posix.basename(file) === "package.json" && parseManifest(source);
    if (manifest) manifests.set(posix.dirname(file), manifest);
  }
  const files = [...listing.slice(41).matchAll(/\d+ (\w+) \d\t([^\0]+)/g)];
  return {
    tree: listing.slice(0, 40),
    files: new Map(files.map(([, hash = "", path = ""]) => [path, hash])),
    manifests,
    heads,
    versionFiles: textsIn(versionFiles.replace(/^HEAD:/gm, "")),
    npmLockDigest,
    imports: matches(imports)
      .filter(({ file }) => /\.[cm]?[jt]sx?$/.test(file))
      .map(({ file, line }) => ({ file, specifier: line.split(/['"]/)[1] ?? "" })),
  };
}
