/** How many ordinary commits the screen's rules hold, and their time beside secretlint's on the same files. */

import { generateKeyPairSync, randomBytes } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, extname, join } from "node:path";
import { parseArgs } from "node:util";
import { lintSource } from "@secretlint/core";
import { creator } from "@secretlint/secretlint-rule-preset-recommend";
import { execa } from "execa";
import { protectedPaths } from "#lib/cases/change-rules.ts";
import { parseSettings } from "#lib/config/settings.ts";
import { configuredRegistries } from "#lib/sandbox/registries.ts";
import { after, type FileChange, hasHeader, readDiff } from "#lib/screen/diff.ts";
import { ownSecrets, type ScreenOptions, screen } from "#lib/screen/screen.ts";
import { inScratch, inTurns, median, report, timed, usage } from "./compare.ts";

const { values, positionals: repositories } = parseArgs({
  allowPositionals: true,
  options: {
    commits: { type: "string", default: "60" },
    skip: { type: "string", default: "0" },
    timed: { type: "string", default: "10" },
    secretlint: { type: "string" },
  },
});
if (repositories.length === 0)
  usage("node bench/screen.ts [--commits N] [--skip N] [--timed N] [--secretlint BIN] REPOSITORY...");

const { urls } = await configuredRegistries(["npm", "pip"]);
const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const options: ScreenOptions = {
  // As many secrets as a deployment has, since each is searched for in every form.
  secrets: ownSecrets({
    GITHUB_APP_PRIVATE_KEY: privateKey.export({ type: "pkcs1", format: "pem" }).toString(),
    ...Object.fromEntries([..."ABCDEF"].map((name) => [`${name}_TOKEN`, randomBytes(24).toString("hex")])),
  }),
  isProtected: protectedPaths(parseSettings("")),
  registries: async () => urls,
  onFailure: "hold",
  onPartial: "hold-outgoing",
};

const config = { rules: [{ id: creator.meta.id, rule: creator }] };
type File = { path: string; content: string };

const secretlint = (files: File[]) => () =>
  timed(async () => {
    for (const { path, content } of files) {
      const source = { filePath: path, content, ext: extname(path), contentType: "text" as const };
      await lintSource({ source, options: { config } });
    }
  });

const commandRatios: number[] = [];

/** Both commands from start to exit, with no settings in their environment and so with no model. */
const compareCommands = (bin: string, patch: string, files: File[]) =>
  inScratch(async (cwd) => {
    for (const { path, content } of files) {
      await mkdir(dirname(join(cwd, path)), { recursive: true });
      await writeFile(join(cwd, path), content);
    }
    const node =
      (...args: string[]) =>
      () =>
        timed(async () => {
          const ran = await execa(process.execPath, args, {
            cwd,
            input: patch,
            extendEnv: false,
            env: {},
            reject: false,
          });
          // Exit 1 with a report is a finding, which is a finished run.
          if (ran.failed && !(ran.exitCode === 1 && ran.stdout)) throw ran;
        });
    const rules = JSON.stringify({ rules: [{ id: creator.meta.id }] });
    const { ours, theirs } = await inTurns(3, {
      ours: node(join(import.meta.dirname, "../cli/main.ts"), "screen", "--patch", "-"),
      theirs: node(bin, "--secretlintrcJSON", rules, ...files.map(({ path }) => path)),
    });
    commandRatios.push(ours / theirs);
  });

const tally = { commits: 0, protected: 0, threat: 0, unexamined: 0 };
const times: Record<"rules" | "files" | "hunks", number>[] = [];

for (const repository of repositories) {
  const git = async (...args: string[]) =>
    (await execa("git", ["-C", repository, ...args], { stripFinalNewline: false, maxBuffer: 1e9 })).stdout;
  const commits = await git(
    "rev-list",
    "--no-merges",
    "--min-parents=1",
    `-${values.commits}`,
    `--skip=${values.skip}`,
    "HEAD",
  );

  for (const [index, commit] of commits.trim().split("\n").entries()) {
    const text = await git("diff-tree", "--patch", "--binary", "--no-renames", `${commit}^`, commit).catch(
      () => {
        console.error(`${repository} ${commit} left out: git cannot show it`);
      },
    );
    if (!text) continue;
    const { holds, verdict, findings, warnings } = await screen({ patch: { text } }, options);
    tally.commits++;
    if (findings.some(({ releasable }) => !releasable)) tally.protected++;
    else if (holds && verdict !== "clean") {
      tally[verdict]++;
      const [first] = findings;
      const why = first ? `${first.message} ${first.excerpt.slice(0, 140)}` : warnings[0];
      console.error(`${repository} ${commit.slice(0, 8)} ${why}`);
    }
    if (index >= Number(values.timed)) continue;

    const changed = readDiff(text).files.filter(
      (file) => !file.binary && !hasHeader(file, /^deleted | 160000$/),
    );
    const whole = async ({ path }: FileChange) => ({ path, content: await git("show", `${commit}:${path}`) });
    const files = await Promise.all(changed.map(whole));
    if (values.secretlint && index < 2 && !holds) await compareCommands(values.secretlint, text, files);
    times.push(
      await inTurns(5, {
        rules: () => timed(() => screen({ patch: { text } }, options)),
        files: secretlint(files),
        hunks: secretlint(changed.map((file) => ({ path: file.path, content: after(file).join("\n") }))),
      }),
    );
  }
}

const ordinary = tally.commits - tally.protected;
const held = tally.threat + tally.unexamined;
const typical = (side: keyof (typeof times)[number]) =>
  `${median(times.map((one) => one[side])).toFixed(2)} ms`;
const against = (side: "files" | "hunks") =>
  `${median(times.map((one) => one.rules / one[side])).toFixed(2)}×`;
report(
  ["Measure", "Result"],
  [
    ["Commits", `${tally.commits}, of which ${tally.protected} touch a protected path`],
    ["Held, of the rest", `${held} of ${ordinary} (${((100 * held) / ordinary).toFixed(2)}%)`],
    ["By a rule; as unread", `${tally.threat}; ${tally.unexamined}`],
    [`The rules, median of ${times.length} patches`, typical("rules")],
    ["secretlint on the changed files", `${typical("files")}; the rules take ${against("files")} that`],
    ["secretlint on the hunks alone", `${typical("hunks")}; the rules take ${against("hunks")} that`],
  ],
);
if (values.secretlint) {
  const ratio = median(commandRatios).toFixed(2);
  console.log(
    `docket screen takes ${ratio}× as long as the secretlint command, on ${commandRatios.length} patches`,
  );
}
