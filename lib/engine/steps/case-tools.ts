/** The author's tools that act on the case. None of them can set a verdict. */
import { describeProof } from "#lib/author/evidence.ts";
import { readChange } from "#lib/author/seal.ts";
import type { ToolCall, ToolInput, ToolName } from "#lib/author/tools.ts";
import { lastEventSeen } from "#lib/author/transcript.ts";
import { type Change, storeCandidate } from "#lib/cases/candidates.ts";
import { brokenRule, pathMatcher } from "#lib/cases/change-rules.ts";
import type { Candidate } from "#lib/cases/events.ts";
import type { NewEvent } from "#lib/cases/log.ts";
import { roomLeft } from "#lib/costs/ledger.ts";
import { untrusted } from "#lib/models/untrusted.ts";
import { isTestPath } from "#lib/proof/test-paths.ts";
import type { Changes } from "../step.ts";
import type { AuthorContext } from "./author.ts";

export type ToolOutcome = { text: string; endsTurn?: boolean } & Pick<Changes, "events" | "also">;

type CaseToolCall = ToolCall<Exclude<ToolName, "read" | "search" | "write" | "edit" | "bash">>;

const maxPreviewBytes = 16_000;

export async function caseTool(context: AuthorContext, call: CaseToolCall): Promise<ToolOutcome> {
  const { run } = context;
  const seen = lastEventSeen(context.transcript);
  const last = (event: NewEvent): ToolOutcome => ({ text: "Done.", events: [event], endsTurn: true });
  switch (call.name) {
    case "plan":
      return { text: "Saved.", events: [{ type: "planned", steps: call.input.steps }] };
    case "reply":
      if (run.repliesLeft <= 0) return { text: "Not sent: nobody is waiting for an answer." };
      return { text: "It will be posted.", events: [{ type: "replied", text: call.input.text }] };
    case "read_issue":
      return { text: await readIssue(context, call.input.number) };
    case "status":
      return { text: await status(context) };
    case "prove":
      return seal(context, "check", call.input);
    case "submit":
      return seal(context, "submit", call.input);
    case "ask_reporter":
      return last({ type: "asked", question: call.input.question, seen });
    case "decline":
      return last({ type: "declined", reason: call.input.reason });
    case "hand_off":
      return last({ type: "handed-off", cause: "author", detail: call.input.reason });
  }
}

async function readIssue({ forge }: AuthorContext, number: number): Promise<string> {
  const issue = await forge.issue(number);
  if (!issue) return `There is no #${number}.`;
  const comments = (await forge.comments(number)).map(({ author, body }) => `${author} wrote:\n${body}`);
  const kind = `${issue.isOpen ? "an open" : "a closed"} ${issue.isPull ? "pull request" : "issue"}`;
  return `#${number} is ${kind}, by ${issue.author}.\n${untrusted([issue.title, issue.body, ...comments].join("\n\n"))}`;
}

async function status({ docket, run, account }: AuthorContext): Promise<string> {
  const room = await roomLeft(docket.db, account);
  return [
    `Goal: ${run.goal}.`,
    run.pull ? `Pull request: #${run.pull.number}.` : "There is no pull request.",
    `Budget left: $${Math.max(0, room.usd).toFixed(2)}.`,
    run.candidate?.proof ? describeProof(run.candidate.proof) : "There is no proof yet.",
  ].join("\n");
}

type SealInput = Partial<ToolInput<"submit">>;

async function seal(
  context: AuthorContext,
  purpose: Candidate["purpose"],
  input: SealInput,
): Promise<ToolOutcome> {
  const { sandbox, run, row, workspace, transcript, settings } = context;
  const change = await readChange(sandbox, run.base.commit, workspace.tree);
  const { summary, title, fix, unproven, script } = input;
  const paths = change.files.map(({ path }) => path);
  const testsOnly = paths.every((path) => isTestPath(path) || script?.files.includes(path));

  const problem =
    (paths.length === 0 ? "You have changed nothing." : brokenRule(change, settings)) ??
    (purpose === "submit" && !testsOnly ? incomplete(context, input, change) : undefined);
  if (problem) return { text: `Refused. ${problem}` };

  const candidate = {
    base: run.base.commit,
    tree: workspace.tree,
    paths,
    purpose,
    testsOnly,
    preview: testsOnly && change.patch.length <= maxPreviewBytes ? change.patch.toString() : undefined,
    summary,
    change: title && fix ? { title, fix } : undefined,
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
  if (run.published?.tree === workspace.tree) return "This tree is published already.";
  if (!input.title || !input.fix) return "A fix needs a `title` and a `fix`.";
  const { changeset } = settings;
  if (changeset && !files.some(({ path, content }) => content !== null && pathMatcher([changeset])(path))) {
    return `This repository requires a changeset: a file that matches ${changeset}.`;
  }
}
