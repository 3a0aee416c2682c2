import type { Bisect } from "#lib/proof/bisect/types.ts";
import { type Blocks, code, folded, heading, link, list, output, paragraph } from "./markdown.ts";

const skipWords: Record<Bisect["skipped"][number]["cause"], string> = {
  install: "does not install",
  build: "does not build",
  declined: "cannot be tested",
  "other-failure": "fails for another reason",
};

/** It names commits and a pull request, and never a person. */
export function bisectReport(result: Bisect, pull: number | undefined, webUrl: string): Blocks {
  const { culprit, candidates, skipped, reason, steps, logTail } = result;
  const commit = (sha: string) => link(`${webUrl}/commit/${sha}`, code(sha.slice(0, 7)));
  return [
    heading(culprit ? "Bisected" : "The bisect found no single commit"),
    culprit && paragraph("The bug came in with ", commit(culprit), pull ? `, in #${pull}.` : "."),
    paragraph(`${reason} The reproduction was run ${steps} ${steps === 1 ? "time" : "times"}.`),
    candidates.length > 0 && list(candidates.slice(0, 30).map((sha) => paragraph(commit(sha)))),
    result.kind.endsWith("untestable") && output(logTail),
    skipped.length > 0 &&
      folded(
        "Skipped commits",
        list(skipped.slice(0, 30).map((each) => paragraph(commit(each.commit), ` ${skipWords[each.cause]}`))),
      ),
  ];
}
