import { currentPreviews, type PullFacts } from "#lib/cases/pull.ts";
import type { Run } from "#lib/cases/run.ts";
import { code, link, list, paragraph, render } from "./markdown.ts";

/** Asks the reporter to try the fix. Edits keep its links current, and notify nobody again. */
export function trialComment(run: Run, { number }: PullFacts) {
  const previews = currentPreviews(run).map(({ kind, url }) =>
    paragraph(kind === "site" ? link(url, url) : code(`npm install ${url}`)),
  );
  return render(
    paragraph(
      `@${run.report.author}, could you try the fix in #${number}, and say here whether it works for you?`,
    ),
    previews.length ? list(previews) : paragraph("It is on the branch ", code(run.head?.branch ?? ""), "."),
  );
}
