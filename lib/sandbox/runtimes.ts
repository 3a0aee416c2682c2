/** Versions of Node and Go that the machine lacks, fetched from conda-forge if it has micromamba. */
import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import semver from "semver";
import { digest, exec, unless } from "./files.ts";

const packages: Record<string, string> = { node: "nodejs", go: "go-nocgo" };

/** Every sandbox has this folder, read-only. */
export const runtimesFolder = (root: string) => join(root, "runtimes");

// An installation holds its own path and cannot be moved into place, so a list says which are whole.
// A failure is remembered for a while, or every tree of a proof would wait for the same time-out.
const script = `
name=$1 program=$2 spec=$3
! grep -qsxF "$name/bin/$program" whole || exit 0
[ -z "$(find "$name.failed" -mmin -30 2>/dev/null)" ] || exit 1
rm -rf "$name"
timeout --foreground 200 micromamba create --quiet --yes --prefix "$PWD/$name" --override-channels --channel conda-forge "$spec" &
fetch=$!
# Standard input ends when Docket does. A fetch that is given up has not failed.
{ read -r; kill $$ $fetch; } <&0 &
wait $fetch; code=$?
kill $!
[ $code = 0 ] || { rm -rf "$name"; touch "$name.failed"; exit 1; }
echo "$name/bin/$program" >> whole
`;

/** Oldest first, so that a later fetch never changes the choice for a range. */
export async function fetchedRuntimes(root: string, tool: string): Promise<string[]> {
  const folder = runtimesFolder(root);
  const lines = (await unless(["ENOENT"], readFile(join(folder, "whole"), "utf8")))?.split("\n") ?? [];
  return lines.filter((line) => line.endsWith(`/${tool}`)).map((line) => join(folder, line));
}

const asCondaRange = (range: string) =>
  new semver.Range(range).set
    .map((all) =>
      all
        .map(({ operator, semver: at }) => `${operator || "=="}${at.major}.${at.minor}.${at.patch}`)
        .join(","),
    )
    .join("|");

/** Says whether `fetchedRuntimes` now has a version in the range. */
export async function fetchRuntime(root: string, tool: string, range: string): Promise<boolean> {
  const valid = semver.validRange(range);
  if (!Object.hasOwn(packages, tool) || !valid) return false;
  const spec = `${packages[tool]} ${valid === "*" ? "*" : asCondaRange(valid)}`;
  const args = ["--wait", "220", ".", "bash", "--norc", "-c", script, "bash", digest(spec), tool, spec];
  await mkdir(runtimesFolder(root), { recursive: true, mode: 0o700 });
  return exec("flock", args, { cwd: runtimesFolder(root) }).then(
    () => true,
    () => false,
  );
}
