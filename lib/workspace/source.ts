import type { Sandbox } from "#lib/sandbox/sandbox.ts";
import { read } from "./shell.ts";
import { checkOut, commitsOf, makeTree, type TreeRequest } from "./tree.ts";
import type { Host } from "./types.ts";

export type SourceRequest = TreeRequest & {
  name: string;
  /** More commits that git should know there, with their ancestors. */
  alsoCommits?: string[];
  /** Set to false to leave the work tree empty, when git alone will read the source. */
  checkOut?: boolean;
};

/** A workspace with no install and no build, ready at once. The caller destroys it. */
export async function openSource(
  request: SourceRequest,
  host: Host,
): Promise<{ sandbox: Sandbox; tree: string }> {
  const commits = [...commitsOf(request), ...(request.alsoCommits ?? [])];
  const sandbox = await host.sandboxes.create(request.name, { history: { source: host.source, commits } });
  const { script, stdin } = await makeTree(request, host);
  const fill = request.checkOut === false ? 'git read-tree "$tree"\n' : checkOut;
  const tree = await read(sandbox, "check out the source", { script: `${script}${fill}echo "$tree"`, stdin });
  return { sandbox, tree: tree.toString().trim() };
}

/** The best common ancestor of two commits, or null if they have none. Uses the sandbox `name` briefly. */
export async function mergeBase(
  name: string,
  one: string,
  other: string,
  host: Host,
): Promise<string | null> {
  try {
    const { sandbox } = await openSource({ name, commit: one, alsoCommits: [other], checkOut: false }, host);
    const script = 'git merge-base "$1" "$2" || [ $? = 1 ]';
    return (
      (await read(sandbox, "find the merge base", { script, args: [one, other] })).toString().trim() || null
    );
  } finally {
    await host.sandboxes.destroy(name);
  }
}
