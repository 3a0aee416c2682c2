/** One past fix, given to the author as it stood before the fix, and then graded. */
import { messageOf } from "#lib/config/log.ts";
import { parseSettings } from "#lib/config/settings.ts";
import { type Ended, type Machine, runCase } from "#lib/local/case.ts";
import { atCheckout, type Checkout, emptyForge } from "#lib/local/forge.ts";
import { type Outcome, outcomeOf } from "#lib/local/outcome.ts";
import { type Overrides, override } from "#lib/local/overrides.ts";
import type { VerdictKind } from "#lib/proof/types.ts";
import type { Host } from "#lib/workspace/types.ts";
import { type Grade, type Grader, gradeFix, proveRealFix, showsRealBug } from "./grade.ts";
import type { PastFix } from "./past-fixes.ts";

export type Evaluation = { machine: Machine; host: Host; checkout: Checkout; overrides: Overrides };

/** `number` tells the cases of one evaluation apart. */
export type Exercise = PastFix & { base: string; number: number };

type Common = Pick<PastFix, "commit" | "title" | "reportFrom"> & { costUsd: number };

export type LeftOut = Common & { reason: string };

export type Graded = Common & {
  outcome: Outcome["kind"];
  /** What Docket said of the author's last candidate. */
  verdict: VerdictKind | null;
  reproduced: boolean;
  /** What the real fix's tests say of a `proven` candidate. */
  grade: Grade["kind"] | null;
  failing: string[];
  minutes: number;
  patch: string | null;
};

export async function evaluate(evaluation: Evaluation, exercise: Exercise): Promise<Graded | LeftOut> {
  const { machine, host, checkout, overrides } = evaluation;
  const { commit, base, title, body, reportFrom, number } = exercise;
  const common = { commit, title, reportFrom, costUsd: 0 };
  try {
    const settings = override(checkout.settings, {
      ...overrides,
      env: { ...overrides.env, ...exercise.env },
    });
    const { project } = parseSettings(settings.toString());
    const grader = { host, name: `${machine.name}-grade-${number}`, base, fix: commit, project };
    machine.say("Checking that the real fix can be proven");
    const real = await proveRealFix(grader);
    if (real.verdict !== "proven")
      return { ...common, reason: `The real fix is ${real.verdict}. ${real.reason}` };

    // A sandbox can read its source's whole mirror, and starts from its source's installs and builds.
    // Under a key of this base alone, neither has ever held anything later.
    const forge = atCheckout(
      emptyForge,
      { ...checkout, commit: base, settings },
      `${checkout.gitDir} up to ${base}`,
    );
    const began = Date.now();
    const ended = await runCase(
      machine,
      { forge, number, report: { title, body, author: "the reporter" } },
      "fix",
    );
    const minutes = (Date.now() - began) / 60_000;
    common.costUsd = ended.costUsd;
    const { kind, message, detail } = outcomeOf(ended);
    if (kind === "failed")
      return { ...common, reason: `The author could not run. ${message} ${detail ?? ""}`.trim() };
    machine.say("Grading against the real fix");
    return { ...common, outcome: kind, minutes, ...(await grade(grader, ended)) };
  } catch (error) {
    // The cases before this one were paid for, and their results must still be shown.
    return { ...common, reason: messageOf(error) };
  }
}

async function grade(grader: Grader, { candidate, reproduction = candidate }: Ended) {
  const verdict = candidate?.proof?.verdict ?? null;
  const graded = candidate && verdict === "proven" ? await gradeFix(grader, candidate) : undefined;
  const failing = graded ? [...graded.proof.stillFailing, ...graded.proof.broken] : [];
  return {
    verdict,
    reproduced: !!reproduction?.proof?.failedBefore.length && (await showsRealBug(grader, reproduction)),
    grade: graded?.kind ?? null,
    failing: failing.map(({ test }) => test),
    patch: candidate?.patch.toString() ?? null,
  };
}

export function totalsOf(results: (Graded | LeftOut)[]) {
  const cases = results.filter((result) => "outcome" in result);
  const count = (holds: (result: Graded) => boolean) => cases.filter(holds).length;
  const share = (part: number) => (cases.length > 0 ? part / cases.length : null);
  const reproduced = count((result) => result.reproduced);
  const fixed = count((result) => result.grade === "right");
  return {
    graded: cases.length,
    reproduced,
    reproductionRate: share(reproduced),
    fixed,
    fixRate: share(fixed),
    proven: count((result) => result.verdict === "proven"),
    falseProven: count((result) => result.grade === "wrong"),
    costUsd: results.reduce((sum, result) => sum + result.costUsd, 0),
    minutes: cases.reduce((sum, result) => sum + result.minutes, 0),
    cases,
    leftOut: results.filter((result) => "reason" in result),
  };
}
