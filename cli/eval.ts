import { readEnv } from "#lib/config/env.ts";
import { printable } from "#lib/config/printable.ts";
import { parseSettings } from "#lib/config/settings.ts";
import { type Exercise, evaluate, type Graded, totalsOf } from "#lib/evaluation/evaluate.ts";
import { findPastFixes, type PastFix, readPastFixes } from "#lib/evaluation/past-fixes.ts";
import type { Checkout } from "#lib/local/forge.ts";
import { type Overrides, override } from "#lib/local/overrides.ts";
import { readIssues } from "#lib/triage/issue-file.ts";
import { dollars, openCheckout, requireModels, say, withMachine } from "./local-case.ts";

export type EvalOptions = Omit<Overrides, "apply"> & {
  repo: string;
  cases?: string;
  issues?: string;
  last: number;
  list?: boolean;
  json?: boolean;
};

export async function evaluateAuthor(options: EvalOptions): Promise<number> {
  const env = readEnv();
  const { repository, checkout } = await openCheckout(options.repo);
  const exercises: Exercise[] = [];
  for (const fix of await pastFixes(checkout, options)) {
    const commit = await repository.resolve(fix.commit, "The fix");
    const base = await repository.resolve(`${commit}^`, "The parent");
    exercises.push({ ...fix, commit, base, number: exercises.length + 1 });
  }

  const { perCase } = parseSettings(override(checkout.settings, options).toString()).budget;
  const mostUsd = perCase * exercises.length;
  if (!options.list) requireModels(env, "fix");
  say(
    `This can spend at most ${dollars(mostUsd)}: ${exercises.length} × ${dollars(perCase)}, which --budget sets.`,
  );
  if (options.list) {
    const cases = exercises.map(({ base: _, number: __, ...fix }) => fix);
    console.log(options.json ? JSON.stringify(cases, null, 2) : printable(cases.map(nameOf).join("\n")));
    return 0;
  }

  const totals = await withMachine(env, checkout.gitDir, async (machine, host) => {
    const results = [];
    for (const exercise of exercises) {
      say(`\n[${exercise.number}/${exercises.length}] ${nameOf(exercise)}`);
      const result = await evaluate({ machine, host, checkout, overrides: options }, exercise);
      say(
        `${"reason" in result ? `Left out. ${result.reason}` : resultOf(result)} (${dollars(result.costUsd)})`,
      );
      results.push(result);
    }
    return totalsOf(results);
  });
  const report = { model: env.DOCKET_MODEL, mostUsd, ...totals };
  console.log(options.json ? JSON.stringify(report, null, 2) : printable(asText(totals)));
  return totals.graded > 0 ? 0 : 2;
}

async function pastFixes({ gitDir, commit }: Checkout, { cases, issues, last }: EvalOptions) {
  const fixes = cases
    ? await readPastFixes(cases)
    : await findPastFixes(gitDir, commit, last, issues ? await readIssues(issues) : undefined);
  if (fixes.length > 0) return fixes;
  if (cases) throw new Error(`${cases} lists no commit.`);
  const kind = issues ? `names an issue of ${issues}` : "calls itself a fix";
  throw new Error(`No commit that changes both tests and source ${kind}. List some with --cases.`);
}

const nameOf = ({ commit, title }: Pick<PastFix, "commit" | "title">) =>
  `${commit.slice(0, 10)} ${title.replace(/\s+/g, " ").slice(0, 70)}`;

function resultOf({ grade, reproduced, outcome }: Graded): string {
  const words = {
    right: "fixed",
    wrong: "false proven",
    undecided: "proven, and the real tests cannot tell",
  };
  return `${reproduced ? "reproduced" : "not reproduced"}, ${grade ? words[grade] : `not fixed (${outcome})`}`;
}

function asText(totals: ReturnType<typeof totalsOf>): string {
  const { cases, leftOut, graded } = totals;
  const rate = (part: number) =>
    `${part} of ${graded}${graded ? ` (${Math.round((100 * part) / graded)}%)` : ""}`;
  const hinted = cases.filter(({ reportFrom }) => reportFrom === "commit message").length;
  return [
    ...cases.flatMap((result) => [
      nameOf(result),
      `  ${resultOf(result)}; ${dollars(result.costUsd)}, ${result.minutes.toFixed(1)} min`,
      ...result.failing.slice(0, 5).map((test) => `  fails: ${test}`),
    ]),
    ...leftOut.flatMap((result) => [nameOf(result), `  left out: ${result.reason}`]),
    "",
    `Reproduced    ${rate(totals.reproduced)}`,
    `Fixed         ${rate(totals.fixed)}`,
    `False proven  ${totals.falseProven} of ${totals.proven} proven`,
    `Left out      ${leftOut.length}`,
    `Cost          ${dollars(totals.costUsd)}`,
    `Time          ${totals.minutes.toFixed(1)} min, without grading`,
    ...(hinted
      ? ["", "The reports were commit messages, which often give the fix away. --issues is fairer."]
      : []),
  ].join("\n");
}
