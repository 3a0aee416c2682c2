import type { HandOff } from "#lib/cases/events.ts";
import type { Run } from "#lib/cases/run.ts";
import { command, type Names, next } from "./advice.ts";
import { type Blocks, code, heading, output, paragraph } from "./markdown.ts";
import { verdictWords } from "./proof.ts";
import { prose } from "./prose.ts";
import { report } from "./report.ts";

/** Why the case needs a maintainer, and what they can do. An error's own text stays in the console. */
export function handedOff({ cause, detail }: HandOff, run: Run | undefined, names: Names): Blocks {
  const retry = command(names, run?.goal ?? "fix");
  const advise = next`a maintainer can advise in a comment, and Docket will go on.`;
  switch (cause) {
    case "author":
      return [heading("Needs a maintainer"), prose(detail), report(run?.reproduction), advise];
    case "stalled":
      return [
        heading("Needs a maintainer"),
        paragraph("The author stopped without a result."),
        report(run?.reproduction),
        advise,
      ];
    case "attempts":
      return [
        heading(verdictWords[run?.candidate?.proof?.verdict ?? "inconclusive"]),
        report(run?.candidate),
        advise,
      ];
    case "revisions":
      return [
        heading("Needs a maintainer"),
        paragraph("The author has revised this many times, and no person has looked."),
        advise,
      ];
    case "discarded":
      return [heading("Needs a maintainer"), paragraph("A maintainer discarded the change."), advise];
    case "workflows":
      return [
        heading("Needs a maintainer"),
        paragraph("Merging the target branch would change a workflow, which Docket never does."),
        next`a maintainer merges it into this branch, and Docket will go on.`,
      ];
    case "environment":
      return [
        heading(verdictWords["environment-failed"]),
        paragraph("The project did not install or build, so this says nothing about the bug."),
        output(detail.slice(-3000), 3000),
        next`set ${code("install")} or ${code("build")} in ${code(".github/docket.yml")}, then comment ${retry}.`,
      ];
    case "settings":
      return [
        heading("Docket's settings are not valid"),
        output(detail),
        next`correct the file on the default branch, and Docket will go on.`,
      ];
    case "no-model":
      return [
        heading("No model is set up"),
        next`the operator sets ${code("DOCKET_MODEL")}. Then comment ${retry}.`,
      ];
    case "publish":
      return [
        heading("The change could not be published"),
        output(detail),
        next`remove the cause, then comment ${retry}.`,
      ];
    case "unreadable":
      return [
        heading("Docket cannot read this pull request"),
        next`the console shows why. Docket keeps trying.`,
      ];
    case "error":
      return [heading("Docket met an error"), next`the console shows it. To try again, comment ${retry}.`];
  }
}
