import { mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, expect, test } from "vitest";

const folder = await mkdtemp(join(tmpdir(), "docket-screen-"));
afterAll(() => rm(folder, { recursive: true }));

const diff = (path: string) => `--- /dev/null\r\n+++ b/${path}\r\n@@ -0,0 +1 @@\r\n+on: push\r\n`;
await writeFile(join(folder, "fix.diff"), diff("a.yml"));
await writeFile(join(folder, "workflow.diff"), `\uFEFF${diff(".github/workflows/a.yml")}`, "utf16le");
await writeFile(join(folder, "leak.md"), "It is plum-tree-42.");
await symlink("fix.diff", join(folder, "link.diff"));

test.concurrent.each([
  ["--patch fix.diff", 0, { verdict: "clean", findings: [] }],
  [
    "--patch workflow.diff --text leak.md",
    1,
    { verdict: "threat", findings: [{ releasable: false }, { category: "secret" }] },
  ],
  [
    "--patch link.diff --text missing.md",
    2,
    {
      verdict: "unexamined",
      warnings: ["no file missing.md", "symbolic link", "rules alone"].map((why) =>
        expect.stringContaining(why),
      ),
    },
  ],
])("docket screen %s exits %i", async (args, exitCode, result) => {
  const ran = await execa(
    process.execPath,
    [join(import.meta.dirname, "main.ts"), "screen", "--json", ...args.split(" ")],
    {
      cwd: folder,
      env: { AUTH_SECRET: "plum-tree-42" },
      extendEnv: false,
      reject: false,
    },
  );

  expect(JSON.parse(ran.stdout)).toMatchObject(result);
  expect(ran.exitCode).toBe(exitCode);
});
