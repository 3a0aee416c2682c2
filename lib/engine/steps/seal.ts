/** The author's `prove` and `submit` tools: the last checkpoint becomes a candidate. */
import { filesIn, readFiles, readPatch } from "#lib/author/seal.ts";
import type { ToolInput } from "#lib/author/tools.ts";
import { lastEventSeen } from "#lib/author/transcript.ts";
import { type Change, storeCandidate } from "#lib/cases/candidates.ts";
import { brokenRule, pathMatcher, tooLarge } from "#lib/cases/change-rules.ts";
import type { Candidate } from "#lib/cases/events.ts";
import { isTestPath } from "#lib/proof/test-paths.ts";
import type { AuthorContext } from "./author.ts";
import type { ToolOutcome } from "./case-tools.ts";

const maxPreviewBytes = 16_000;

type SealInput = Partial<ToolInput<"submit">>;

export async function seal(
  context: AuthorContext,
  purpose: Candidate["purpose"],
  input: SealInput,
): Promise<ToolOutcome> {
  const { sandbox, run, row, workspace, transcript, settings } = context;
  const patch = await readPatch(sandbox, run.base.commit, workspace.tree);
  const excess = tooLarge(patch, filesIn(patch), settings);
  if (excess) return { text: `Refused. ${excess}` };

  const change = { patch, files: await readFiles(sandbox, run.base.commit, workspace.tree) };
  const { summary, title, fix, revision, unproven, script } = input;
  const paths = change.files.map(({ path }) => path);
  const testsOnly = paths.every((path) => isTestPath(path) || script?.files.includes(path));

  const problem =
    (paths.length === 0 ? "You have changed nothing." : brokenRule(change, settings)) ??
    (purpose === "submit" && (!testsOnly || run.pull) ? incomplete(context, input, change) : undefined);
  if (problem) return { text: `Refused. ${problem}` };

  const candidate = {
    base: run.base.commit,
    tree: workspace.tree,
    paths,
    purpose,
    testsOnly,
    preview: testsOnly && change.patch.length <= maxPreviewBytes ? change.patch.toString() : undefined,
    summary,
    change: title && fix ? { title, fix, revision } : undefined,
    unproven,
    script,
    env: Object.fromEntries((input.env ?? []).map(({ name, value }) => [name, value])),
  };
  return {
    text: "Docket is proving it.",
    endsTurn: true,
    async also(tx) {
      const id = await storeCandidate(tx, row.id, change);
      return [{ type: "sealed", candidate: { id, ...candidate }, seen: lastEventSeen(transcript) }];
    },
  };
}

function incomplete({ run, settings, workspace }: AuthorContext, input: SealInput, { files }: Change) {
  if (run.goal !== "fix") return;
  if (run.head?.tree === workspace.tree && !run.mergeParent) return "This tree is published already.";
  if (!input.title || !input.fix) return "A fix needs a `title` and a `fix`.";
  const { changeset } = settings;
  if (changeset && !files.some(({ path, content }) => content !== null && pathMatcher([changeset])(path))) {
    return `This repository requires a changeset: a file that matches ${changeset}.`;
  }
}
