/**
 * One bare repository per source. It holds only the commits that were asked for and their ancestors,
 * and neither the address nor the credential, because sandboxes can read it.
 */
import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { touch } from "./cache.ts";
import { digest, exec } from "./files.ts";
import { needProgram } from "./machine.ts";
import type { Source } from "./sandbox.ts";

// Runs under the mirror's lock, so whoever waited for a fetch finds its commits already there.
export const fetchMissing = `
set -e
export GIT_DIR=$1; url=$2; shift 2
[ -d "$GIT_DIR/refs/kept" ] || git init --quiet --bare --template=
mkdir -p "$GIT_DIR/refs/kept"
rm -f "$GIT_DIR"/*.lock "$GIT_DIR"/refs/kept/*.lock "$GIT_DIR"/objects/pack/tmp_*
whole() { git rev-list --quiet --objects "$1^{commit}" --not --all 2>/dev/null; }
missing=()
for commit; do whole "$commit" || missing+=("$commit"); done
if [ -n "$missing" ]; then
  timeout --foreground 200 git fetch --quiet --no-tags --no-write-fetch-head --no-auto-gc --no-recurse-submodules --update-shallow \\
    -- "$url" $(for commit in "\${missing[@]}"; do echo "$commit:refs/kept/$commit"; done)
fi
for commit; do git update-ref "refs/kept/$commit" "$commit"; done
`;

async function gitOptions(source: Source) {
  needProgram("git", "git");
  const authorization = await source.authorization?.();
  const config = [
    ["protocol.version", "2"],
    ["fetch.unpackLimit", "1"],
    ["core.hooksPath", "/dev/null"],
    ...(authorization
      ? [
          ["http.extraHeader", `Authorization: ${authorization}`],
          ["credential.helper", ""],
        ]
      : []),
  ];
  // A git hook that runs Docket sets these to the user's own repository.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE|.*OBJECT_DIR|COMMON_DIR)/.test(name),
  );
  const env = Object.fromEntries([
    ...inherited,
    ["GIT_TERMINAL_PROMPT", "0"],
    ["GIT_ALLOW_PROTOCOL", "file:http:https"],
    ["GIT_CONFIG_COUNT", `${config.length}`],
    ...config.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, value],
    ]),
  ]) as NodeJS.ProcessEnv;
  return { env, maxBuffer: 64 * 1024 * 1024 };
}

const failure = (action: string) => (error: { stderr?: string }) => {
  throw new Error(`Could not ${action}: ${error.stderr?.trim() || "git took too long"}`);
};

export function checkHashes(commits: string[]): void {
  const invalid = commits.find((commit) => !/^[0-9a-f]{40}$/.test(commit));
  if (invalid !== undefined) throw new Error(`"${invalid}" is not the full hash of a commit.`);
}

/** Gives the mirror's folder, once it holds the commits. */
export async function mirrorWith(root: string, source: Source, commits: string[]): Promise<string> {
  checkHashes(commits);
  const mirror = join(root, "mirrors", digest(source.key));
  const isKept = (commit: string) => existsSync(join(mirror, "refs", "kept", commit));
  if ((await touch(mirror)) && commits.every(isKept)) return mirror;

  await mkdir(mirror, { recursive: true, mode: 0o700 });
  const args = ["--wait", "220", mirror, "bash", "--norc", "-c", fetchMissing, "bash", mirror, source.url];
  await exec("flock", [...args, ...new Set(commits)], await gitOptions(source)).catch(
    failure(`fetch ${commits.join(", ")} from ${source.key}`),
  );
  return mirror;
}

export async function listTags(source: Source): Promise<Record<string, string>> {
  const options = { ...(await gitOptions(source)), timeout: 60_000 };
  const { stdout } = await exec("git", ["ls-remote", "--tags", "--", source.url], options).catch(
    failure(`list the tags of ${source.key}`),
  );
  // An annotated tag is listed twice, and its second line has the commit.
  const lines = stdout.matchAll(/^(\w+)\trefs\/tags\/(.+?)(?:\^\{\})?$/gm);
  return Object.fromEntries([...lines].map(([, commit, name]) => [name, commit]));
}
