import assert from "node:assert/strict";
import { history } from "../sandbox.ts";
import { type Check, detached, type History, shell } from "./trial.ts";

export const sourceChecks = ({ source, commit }: History): Record<string, Check> => ({
  async "the history is read-only, and its credential is nowhere inside"({ create }) {
    const network = { registries: [], hosts: ["registry.invalid"] };
    const sandbox = await create({ history: { source, commits: [commit] }, network });
    const script = `git --git-dir=${history} cat-file -t "$1"; touch ${history}/HEAD 2>/dev/null || echo read-only`;
    assert.equal(await shell(sandbox, script, detached, [commit]), "commit\nread-only");

    // What it can see is searched out here, since to search inside would be to put the credential there.
    const everything = `env; cat /proc/*/environ /proc/*/cmdline ${history}/config; grep -rIh '' ~ /tmp`;
    const seen = await shell(sandbox, everything, detached);
    const credential = (await source.authorization?.())?.split(" ").at(-1);
    assert(!credential || !seen.includes(credential), "The sandbox can see the credential.");
  },

  async "a commit that the repository lacks is named in the error"({ sandboxes, create, prefix }) {
    await assert.rejects(create({ history: { source, commits: ["1".repeat(40)] } }), /Could not fetch 1{40}/);
    assert(!(await sandboxes.list()).some((name) => name.startsWith(prefix)), "Half a sandbox is left.");
  },
});
