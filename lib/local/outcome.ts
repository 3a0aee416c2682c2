/** How a local case ended, in words for the person who ran it. */
import type { HandOff } from "#lib/cases/events.ts";
import { statusOf } from "#lib/cases/status.ts";
import type { Ended } from "./case.ts";

/** 0 is the goal reached, 1 an honest end short of it, and 2 a run that could not do its work. */
export const exitCodes = {
  triaged: 0,
  reproduced: 0,
  fixed: 0,
  published: 0,
  "not-reproduced": 1,
  declined: 1,
  question: 1,
  held: 1,
  "budget-spent": 1,
  "handed-off": 1,
  failed: 2,
} as const;

/** `message` is fixed wording. `detail` may come from the model or the project. */
export type Outcome = { kind: keyof typeof exitCodes; message: string; detail?: string | null | undefined };

const needsMaintainer: Outcome = { kind: "handed-off", message: "The author needs a maintainer." };
const keptFailing: Outcome = { kind: "failed", message: "A step failed, and Docket gave it up." };

const handOffs: Partial<Record<HandOff["cause"], Outcome>> = {
  stalled: { kind: "handed-off", message: "The author stopped twice with no next step." },
  attempts: { kind: "handed-off", message: "The proof refused each change that the author submitted." },
  environment: {
    kind: "failed",
    message: "The project could not be installed or built. Give its commands with --install and --build.",
  },
  settings: { kind: "failed", message: "The repository's settings are wrong." },
  "no-model": { kind: "failed", message: "No model is set up. Set DOCKET_MODEL." },
  publish: { kind: "failed", message: "The change could not be published." },
  error: keptFailing,
};

export function outcomeOf({ facts, failure, candidate }: Ended, apply = false): Outcome {
  const { run, handOff } = facts;
  if (run?.pull)
    return { kind: "published", message: `The pull request is open: ${run.pull.url}`, detail: failure };
  if (failure) return { ...keptFailing, detail: failure };
  if (facts.triage === "budget" || statusOf(facts) === "budget-spent") {
    return {
      kind: "budget-spent",
      message: "The next call could exceed the budget. Raise it with --budget.",
    };
  }
  const [hold] = facts.holds.open;
  if (hold) {
    const { findings, warnings } = hold.screening;
    const detail = [...findings.map(({ message }) => message), ...warnings].join("\n");
    return { kind: "held", message: "A write was held for a maintainer, and was not sent.", detail };
  }
  if (handOff && !run?.ending)
    return { ...(handOffs[handOff.cause] ?? needsMaintainer), detail: handOff.detail };
  if (!run) return { kind: "triaged", message: "The report was read, and no code was run." };

  const unpublished = (why: string): Outcome =>
    apply
      ? { kind: "held", message: `The fix is proven. It was not published, because ${why}.` }
      : { kind: "fixed", message: "The fix is proven. Nothing was written: apply the patch to use it." };
  switch (run.ending?.kind) {
    case "recorded":
      return unpublished("the repository's settings ask for a dry run");
    case "reproduced":
      return candidate?.doubt
        ? { kind: "held", message: doubted, detail: candidate.doubt }
        : { kind: "reproduced", message: "The new test fails. Check that its failure is the reported bug." };
    case "not-reproduced":
      return { kind: "not-reproduced", message: "The author's test passes. The bug may be fixed already." };
    case "skipped":
      return { kind: "declined", message: "The author declined the work.", detail: run.ending.reason };
  }
  if (run.question !== undefined) {
    const message = "The author has a question. Add the answer to the report, and run again.";
    return { kind: "question", message, detail: run.question };
  }
  if (candidate?.stage === "cleared") return unpublished("triage suspects a vulnerability");
  if (candidate?.doubt) return { kind: "held", message: doubted, detail: candidate.doubt };
  const message = "The change is not proven, and was not published. Read the patch before you use it.";
  return { kind: "held", message, detail: candidate?.unproven };
}

const doubted =
  "A second reading doubts that the test shows the reported bug. Read the patch before you use it.";
