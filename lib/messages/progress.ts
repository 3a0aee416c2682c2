/** The one comment that Docket keeps on an issue or pull request, and edits as the case moves. */
import type { Goal, Stop } from "#lib/cases/events.ts";
import type { Facts } from "#lib/cases/facts.ts";
import type { Run } from "#lib/cases/run.ts";
import { stageOf } from "#lib/cases/status.ts";
import { advice, command, type Names, next } from "./advice.ts";
import { bisectReport } from "./bisect.ts";
import { handedOff } from "./hand-off.ts";
import { type Blocks, code, flatten, heading, list, paragraph, render } from "./markdown.ts";
import { proofReport } from "./proof.ts";
import { line, prose } from "./prose.ts";
import { readinessList } from "./readiness.ts";
import { report } from "./report.ts";
import { hasTriageNews, intakeQuestions, intakeReply, triageNote } from "./triage.ts";

export function progressComment(facts: Facts, names: Names) {
  const blocks = flatten([!facts.run?.pull && triageNote(facts), state(facts, names)]);
  return render(blocks.filter(({ data }) => !(facts.isOneOff && data?.isAdvice)));
}

/** The same news, for the check run. */
export const checkSummary = (facts: Facts, names: Names) => render(state(facts, names));

/** What stays on the issue once the pull request has the progress comment. */
export function movedComment(facts: Facts, pull: number) {
  return render(
    triageNote(facts),
    paragraph(`Docket opened #${pull}${facts.isOneOff ? "" : ", and reports its progress there"}.`),
  );
}

export const withheldComment = (status: string) =>
  render(heading(status), paragraph("The details are in the console, for maintainers."));

const stopWords: Record<Stop["via"], string> = {
  label: "its label was removed",
  assignment: "it was unassigned",
  transferred: "the issue was transferred",
  comment: "a maintainer asked it to",
  console: "a maintainer cancelled the case",
  closed: "this was closed",
  uninstalled: "the App lost access to the repository",
};

/** Fixed wording only, as nothing that the model wrote may leave after a cancel. */
export function stoppedComment(stop: Stop, goal: Goal, names: Names) {
  return render(
    heading("Stopped"),
    paragraph(
      `Docket stopped because ${stopWords[stop.via]}. To start again, comment `,
      command(names, goal),
      ".",
    ),
  );
}

function state(facts: Facts, names: Names): Blocks {
  const { run, handOff, triage, intake } = facts;
  if (handOff && !run?.ending) return handedOff(handOff, run, names);
  if (run) return runState(facts, run, names);
  if (typeof triage !== "object" || !hasTriageNews(facts))
    return paragraph("This is with the maintainers now.");
  if (intake === "ask") return intakeQuestions(triage);
  if (intake === "reply") return intakeReply(triage);
  return (
    stageOf(facts) === "awaiting-approval" &&
    // Only a model writes one, and only with a model is there an author.
    triage.summary &&
    next`a maintainer can add ${code(names.reproduceLabel)} for a failing test, or ${code(names.fixLabel)} for a proven fix.`
  );
}

function runState(facts: Facts, run: Run, names: Names): Blocks {
  const { candidate, ending } = run;
  if (ending?.kind === "skipped")
    return [heading("Skipped"), prose(ending.reason), next`a maintainer can take it from here.`];

  if (ending?.kind === "bisected") return bisectReport(ending.result, ending.pull, names.webUrl);
  if (run.goal === "prove" && run.head?.proof) return proofReport(run.head.commit, run.head.proof);
  const readiness = run.goal === "fix" && run.pull && readinessList(run.head, run.pull);

  switch (stageOf(facts)) {
    case "awaiting-approval":
      return [
        heading("The new commit is not proven"),
        next`a fork's code runs only when a maintainer asks. Read it, then comment ${command(names, "prove")}.`,
      ];
    case "awaiting-ci":
      return [heading("Awaiting checks and review"), readiness];
    case "blocked":
      return [
        heading("Not ready"),
        readiness,
        next`a maintainer settles what is open, or says in a comment what to do. To go without a proof, comment ${command(names, "waive")}.`,
      ];
    case "reproduced":
      return [
        heading("Reproduced"),
        report(run.reproduction),
        next`check that this failure is the reported bug. For a fix, add the ${code(names.fixLabel)} label.`,
      ];
    case "not-reproduced":
      return [
        heading("Not reproduced"),
        report(candidate),
        next`the bug may be fixed already, or need a detail that the report lacks. Reporter, please try the default branch.`,
      ];
    case "awaiting-reporter":
      return [
        heading("A question for the reporter"),
        prose(run.question ?? ""),
        next`@${facts.report.author}, answer in a comment and Docket will go on.`,
      ];
    case "held":
      return [
        heading("Held for a maintainer"),
        candidate?.unproven && [
          paragraph("The author says that no test can show this change:"),
          prose(candidate.unproven),
        ],
        report(candidate),
        next`read the patch in the console. Comment ${command(names, "publish")} to send it, or say what to change.`,
      ];
    case "budget-spent":
      return [
        heading("Paused"),
        plan(run),
        next`the budget is spent. To add $5, comment ${command(names, "budget 5")}.`,
      ];
    case "ready-for-review":
      return [heading("Ready for review"), readiness, next`a maintainer reviews and merges.`];
    case "merged":
      return heading("Merged");
    case "closed":
      return heading("Closed without merging");
    default:
      return [
        heading(activities[run.goal]),
        plan(run),
        readiness,
        advice("To stop, comment ", command(names, "stop"), "."),
      ];
  }
}

const activities: Record<Goal, string> = {
  reproduce: "Reproducing",
  fix: "Working on a fix",
  prove: "Proving",
  bisect: "Bisecting",
};

function plan({ plan: steps }: Run): Blocks {
  return (
    steps.length > 0 &&
    list(
      steps.map(({ text }) => line(text)),
      steps.map(({ done }) => done),
    )
  );
}
