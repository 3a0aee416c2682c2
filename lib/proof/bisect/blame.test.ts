import { expect, test } from "vitest";
import { finish } from "#lib/workspace/workspace.ts";
import { library } from "#testing/proofs.ts";
import { repository } from "#testing/workspaces.ts";
import { startBisect, stepBisect } from "./bisect.ts";

test("a commit message that blames another commit is not believed", async () => {
  const { base, commit, git, host } = repository({ "lib.js": library.fixed });
  const culprit = commit({ "lib.js": library.buggy });
  const accused = commit({ "README.md": "abs\n" });
  git("commit", "--allow-empty", "--message", `Note the bug in abs\n\nFixes: ${accused}, which broke it.`);
  const request = {
    name: "blame",
    good: base,
    bad: git("rev-parse", "HEAD").trim(),
    check: { run: `node -e 'assert.equal(require("./lib.js").abs(-1), 1)'`, files: [] },
    fillsCache: true,
    project: {},
  };

  const result = await finish(startBisect(request), (state) => stepBisect(state, host));
  expect(result).toMatchObject({ kind: "found", culprit });
});
