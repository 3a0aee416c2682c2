/** Asks git, in a sandbox, about the history of the bad commit. */
import type { Sandbox } from "#lib/sandbox/sandbox.ts";
import { read } from "#lib/workspace/shell.ts";
import type { Host } from "#lib/workspace/types.ts";
import { openSource } from "#lib/workspace/workspace.ts";
import type { History } from "./search.ts";
import { stepsBack } from "./steps-back.ts";
import type { BisectRequest } from "./types.ts";

export async function withHistory<Result>(
  { name, bad, good, report }: BisectRequest,
  host: Host,
  use: (history: History) => Promise<Result>,
): Promise<Result> {
  const request = { name: `${name}-history`, commit: bad, alsoCommits: good ? [good] : [], checkOut: false };
  let sandbox: Sandbox | undefined;
  const git = async (...args: string[]) => {
    sandbox ??= (await openSource(request, host)).sandbox;
    const printed = await read(sandbox, "read the history", { script: 'git "$@" || [ $? = 1 ]', args });
    return printed.toString().match(/^[0-9a-f]{40}/gm) ?? [];
  };

  async function ancestors(): Promise<string[]> {
    if (good) {
      // A release made on a branch of its own stands for the commit that it branched from.
      const [base] = await git("merge-base", good, bad);
      if (!base) throw new Error("The good and the bad revision have no common ancestor.");
      if (base === bad)
        throw new Error("The good revision must be older than the bad one. Are they swapped?");
      return [base];
    }
    const [, ...line] = await git("rev-list", "--first-parent", bad);
    return stepsBack(line, await host.sandboxes.tags(host.source), report ?? "");
  }

  try {
    return await use({
      ancestors,
      between: (goods, tip) => git("rev-list", "--bisect-all", tip, "--not", ...goods),
      parents: (commit) => git("rev-parse", `${commit}^@`),
    });
  } finally {
    await host.sandboxes.destroy(request.name);
  }
}
