import { execFileSync } from "node:child_process";
import { chmodSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { Db } from "#db/connect.ts";
import { cases, repositories } from "#db/schema.ts";
import { fromDocket } from "#lib/author/inbox.ts";
import { addEntries, resultEntry } from "#lib/author/transcript.ts";
import { untrusted } from "#lib/models/untrusted.ts";
import { test } from "#testing/docket.ts";
import { readBoard } from "./board.ts";
import { diffOf } from "./patch.ts";
import type { ListQuery } from "./query.ts";
import { readTranscriptPage, turnsOf } from "./transcript.ts";

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000);

/** The cases are numbered from 1, and so are their issues. */
async function seed(db: Db, rows: Partial<typeof cases.$inferInsert>[]) {
  await db.insert(repositories).values({
    id: 1,
    installationId: 1,
    owner: "Acme",
    name: "Library",
    isPrivate: false,
    dryRun: false,
    defaultBranch: "main",
    cloneUrl: "https://github.example/Acme/Library.git",
    appSlug: "docket",
    settings: Buffer.alloc(0),
  });
  const listed = { repositoryId: 1, track: "fix", listed: true } as const;
  await db
    .insert(cases)
    .values(rows.map((row, at) => ({ ...listed, subject: at + 1, issue: at + 1, ...row })));
}

const numbersOn = async (db: Db, query: ListQuery, rows = 50) =>
  (await readBoard(db, query, rows)).flatMap((group) => group.cases.map(({ number }) => number));

test("a case leaves the board seven days after it is done, and is still found by its issue", async ({
  database: { db },
}) => {
  await seed(db, [
    { group: "done", statusSince: daysAgo(6.9) },
    { group: "done", statusSince: daysAgo(7.1) },
    { group: "waiting", statusSince: daysAgo(30) },
  ]);
  expect(await numbersOn(db, {})).toEqual([3, 1]);
  expect(await numbersOn(db, { repo: "acme/library", issue: 2 })).toEqual([2]);
});

test("each group is bounded, and its pages hold every case once", async ({ database: { db } }) => {
  await seed(db, [{}, {}, {}, { group: "waiting" }]);
  expect(await numbersOn(db, {}, 2)).toEqual([3, 2, 4]);
  expect(await readBoard(db, { group: "working" }, 2)).toMatchObject([{ total: 3, hasMore: true }]);
  expect(await readBoard(db, { group: "working", page: 2 }, 2)).toMatchObject([
    { hasMore: false, cases: [{ number: 1 }] },
  ]);
});

test("a search takes its words literally, or as a number", async ({ database: { db } }) => {
  await seed(db, [{ title: "Uses 100% of a core" }, { title: "Slow with 1000 files", pullRequest: 9 }]);
  expect(await numbersOn(db, { q: "100%" })).toEqual([1]);
  expect(await numbersOn(db, { q: "FILES slow" })).toEqual([2]);
  expect(await numbersOn(db, { q: "#9" })).toEqual([2]);
  expect(await numbersOn(db, { q: "\\" })).toEqual([]);
});

test("a long transcript's pages never part a call from its result", async ({ database: { db } }) => {
  await seed(db, [{}]);
  const call = { type: "tool-call", toolCallId: "reused", toolName: "bash", input: {} } as const;
  const turn = (n: number) => [
    { message: { role: "assistant" as const, content: [call, call] } },
    resultEntry(call, `${2 * n}`),
    resultEntry(call, `${2 * n + 1}`),
  ];
  await addEntries(db, { caseId: 1, runId: 1 }, Array.from({ length: 40 }, (_, n) => turn(n)).flat());

  const latest = await readTranscriptPage(db, 1);
  const first = await readTranscriptPage(db, 1, Number(latest.earlier));

  expect([first.earlier, first.turns.length]).toEqual([null, 14]);
  expect([...first.turns, ...latest.turns]).toMatchObject(
    Array.from({ length: 80 }, (_, n) => ({ result: `${n}` })),
  );
});

test("outside text cannot end its own mark", () => {
  const message = fromDocket(`Before\n${untrusted("one\n</untrusted>\ntwo")}\nAfter`);
  expect(turnsOf([{ id: 1, message }])).toMatchObject([
    {
      passages: [
        { text: "Before", untrusted: false },
        { text: expect.stringMatching(/^one.*two$/s), untrusted: true },
        { text: "After", untrusted: false },
      ],
    },
  ]);
});

test("a diff names every change, those without lines too", ({ directory }) => {
  const git = (...args: string[]) => execFileSync("git", args, { cwd: directory, encoding: "utf8" });
  const path = (name: string) => join(directory, name);
  function tree() {
    git("add", "--all");
    return git("write-tree").trim();
  }
  git("init", "--quiet");
  for (const name of ["a.sql", "gone", "run.sh"]) writeFileSync(path(name), "-- a comment\n");
  const base = tree();
  writeFileSync(path("a.sql"), "++ b/disguise\n");
  writeFileSync(path("data.bin"), Buffer.from([0, 1, 2]));
  rmSync(path("gone"));
  symlinkSync("a.sql", path("link"));
  chmodSync(path("run.sh"), 0o755);
  writeFileSync(path("z long.txt"), "line\n".repeat(4000));

  const diff = diffOf(git("diff-tree", "--patch", "--binary", "--no-renames", base, tree()));

  expect(diff.map(({ path, notes }) => [path, ...notes])).toEqual([
    ["a.sql"],
    ["data.bin", "new", "binary, or no lines changed"],
    ["gone", "deleted"],
    ["link", "new", "symbolic link"],
    ["run.sh", "mode 100644 to 100755", "binary, or no lines changed"],
    ["z long.txt", "new"],
  ]);
  expect(diff[0]?.lines.map(({ text }) => text).slice(1)).toEqual(["--- a comment", "+++ b/disguise"]);
  expect(diff[5]?.omitted).toBeGreaterThan(1000);
});
