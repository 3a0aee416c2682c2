/** Shell scripts that make a commit, with its changes, into a tree and check it out. */
import { history } from "#lib/sandbox/sandbox.ts";
import { quote } from "./shell.ts";
import type { Host, WorkspaceRequest } from "./types.ts";

export type TreeRequest = Pick<WorkspaceRequest, "commit" | "changes">;

export function commitsOf({ commit, changes }: TreeRequest): string[] {
  const other = changes?.from === "patch" ? changes.patchBase : changes?.from.commit;
  return other ? [commit, other] : [commit];
}

/** Makes a new repository in the work tree, which borrows its objects from the history. */
const initRepository = `
rm -rf .git
mkdir -p .git/objects/info .git/refs .git/info
echo 'ref: refs/heads/main' > .git/HEAD
echo ${history}/objects > .git/objects/info/alternates
printf '%s\\n' '[core]' 'repositoryformatversion = 0' '[gc]' 'auto = 0' '[user]' 'name = Docket' 'email = docket@localhost' > .git/config
printf '%s\\n' node_modules __pycache__ .pytest_cache > .git/info/exclude
`;

/** Reads from standard input the patch's length and bytes, then each path or file with a NUL after it. */
function applyChanges({ commit, changes }: TreeRequest): string {
  if (!changes) return `tree=$(git rev-parse ${quote(`${commit}^{tree}`)})`;
  const other =
    changes.from === "patch"
      ? `git read-tree ${quote(changes.patchBase ?? commit)}
         [ ! -s /tmp/docket.patch ] || git apply --cached --binary --whitespace=nowarn /tmp/docket.patch
         other=$(git write-tree)`
      : `other=${quote(changes.from.commit)}`;
  const take = changes.paths
    ? `git read-tree ${quote(commit)}
       head -z -n ${changes.paths.length} /tmp/docket.rest > /tmp/docket.paths
       git update-index -z --force-remove --stdin < /tmp/docket.paths
       xargs -0 -r git --literal-pathspecs ls-tree -r -z "$other" -- < /tmp/docket.paths | git update-index -z --add --replace --index-info`
    : `git read-tree "$other"`;
  return `
    export GIT_INDEX_FILE=/tmp/docket.index
    read -r length; head -c "$length" > /tmp/docket.patch; cat > /tmp/docket.rest
    ${other}
    ${take}
    tail -z -n +${(changes.paths?.length ?? 0) + 1} /tmp/docket.rest | while IFS= read -r -d '' path && read -r -d '' mode && read -r -d '' content; do
      git update-index --add --replace --cacheinfo "$mode" "$(base64 -d <<< "$content" | git hash-object -w --stdin)" "$path"
    done
    tree=$(git write-tree)
    unset GIT_INDEX_FILE; rm -f /tmp/docket.{index,patch,paths,rest}`;
}

/** A script that sets `$tree`, and its input. Lines added to it stop at the first error. */
export async function makeTree(request: TreeRequest, host: Pick<Host, "patch">) {
  const { changes } = request;
  if (changes?.from === "patch" && !host.patch)
    throw new Error("The changes need a patch, and the host has none.");
  const patch = (changes?.from === "patch" && (await host.patch?.())) || new Uint8Array();
  const files = (changes?.files ?? []).flatMap((file) => [
    file.path,
    file.executable ? "100755" : "100644",
    file.base64,
  ]);
  const words = [...(changes?.paths ?? []), ...files].map((word) => `${word}\0`).join("");
  return {
    script: `
      set -eo pipefail
      # The project's own programs come first on PATH, and must not stand in for git.
      project_path=$PATH; PATH=\${PATH##*/node_modules/.bin:}
      [ -d .git ] || { ${initRepository} }
      [ ! -f ${history}/shallow ] || cp ${history}/shallow .git/shallow
      ${applyChanges(request)}
      echo ${quote(request.commit)} > .git/HEAD
    `,
    stdin: Buffer.concat([Buffer.from(`${patch.length}\n`), patch, Buffer.from(words)]),
  };
}

/** Writes only the files that differ from those in the work tree. */
export const checkOut = `git read-tree --reset -u "$tree"\n`;

/** Hides from git whatever an install or a build has left in the work tree. */
export const hideLeftovers = String.raw`
git ls-files -z --others --directory --no-empty-directory --exclude-standard | sed -z 's/[][*?\\ ]/\\&/g; s/\n/?/g; s,^,/,' | tr '\0' '\n' > /tmp/docket.exclude
cat /tmp/docket.exclude >> .git/info/exclude; rm /tmp/docket.exclude
`;
