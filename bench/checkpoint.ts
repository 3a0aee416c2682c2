/** A checkpoint in a 20,000-file repository, against `git add -A && git write-tree` there. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { restoreCheckpoints, saveCheckpoint, takeCheckpoint } from "#lib/author/checkpoints.ts";
import { openCase } from "#lib/cases/log.ts";
import { saveRepository } from "#lib/cases/repositories.ts";
import { withTemporaryDatabase } from "#lib/local/case.ts";
import { atCheckout, emptyForge } from "#lib/local/forge.ts";
import { localSandboxes } from "#lib/sandbox/local.ts";
import { read } from "#lib/workspace/shell.ts";
import { finish, startWorkspace, stepWorkspace } from "#lib/workspace/workspace.ts";
import { duration, inScratch, inTurns, report, timed } from "./compare.ts";

const fileCount = 20_000;
const rounds = 41;
const plain = "git add -A && git write-tree";

const pathOf = (index: number) => `src/${Math.floor(index / 400)}/${Math.floor(index / 20) % 20}/${index}.js`;

function fill(folder: string): void {
  for (let index = 0; index < fileCount; index++) {
    mkdirSync(join(folder, pathOf(index), ".."), { recursive: true });
    writeFileSync(join(folder, pathOf(index)), `exports.value = ${index};\n`.repeat(40));
  }
  writeFileSync(join(folder, "package.json"), '{ "name": "large", "version": "1.0.0" }');
}

await inScratch((scratch) =>
  withTemporaryDatabase(scratch, async (db) => {
    const folder = join(scratch, "repository");
    fill(folder);
    const shell = async (script: string) => (await execa("bash", ["-c", script], { cwd: folder })).stdout;
    const commit = await shell(`git init -q && git config gc.auto 0 && git add -A &&
      git -c user.name=Bench -c user.email=bench@example.com commit -qm Start && git rev-parse HEAD`);

    const sandboxes = localSandboxes(join(scratch, "cache"));
    const host = { sandboxes, source: { key: "large", url: folder, isPublic: false }, waitMs: 60_000 };
    async function workspace(name: string) {
      const start = startWorkspace({ name, commit, fillsCache: true, project: {} });
      const result = await finish(start, (state) => stepWorkspace(state, host));
      const sandbox = await sandboxes.get(name);
      if (!sandbox) throw new Error(`There is no workspace: ${JSON.stringify(result)}`);
      return sandbox;
    }
    const [author, other] = [await workspace("author"), await workspace("other")];

    const checkout = { name: "large", gitDir: folder, branch: "main", commit, settings: Buffer.of() };
    const repository = await saveRepository(db, await atCheckout(emptyForge, checkout).describe());
    const caseId = await openCase(db, { repositoryId: repository.id, subject: 1, track: "fix" }, []);

    let tree = await restoreCheckpoints(author, []);
    let edits = 0;
    const edit = () => `echo '// edit' >> ${pathOf((++edits * 163) % fileCount)}`;
    const ms = await inTurns(rounds, {
      async checkpoint() {
        await read(author, "edit", { script: edit() });
        return timed(async () => {
          const checkpoint = await takeCheckpoint(author, tree);
          if (!checkpoint) throw new Error("The edit was missed.");
          await saveCheckpoint(db, { caseId, originId: 1 }, checkpoint);
          tree = checkpoint.tree;
        });
      },
      async sandboxed() {
        await read(other, "edit", { script: edit() });
        return timed(() => read(other, "write the tree", { script: plain }));
      },
      async bare() {
        await shell(edit());
        return timed(() => shell(plain));
      },
    });

    const row = (name: string, baseline: number) => [
      name,
      duration(baseline),
      duration(ms.checkpoint),
      `${(ms.checkpoint / baseline).toFixed(2)}×`,
    ];
    report(
      ["Where git ran", `\`${plain}\``, "Checkpoint, stored", "Ratio"],
      [row("In the same kind of sandbox", ms.sandboxed), row("On the machine, with no sandbox", ms.bare)],
    );
  }),
);
