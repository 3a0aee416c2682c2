/** The author's tools that act on the case. None of them can set a verdict. */
import { describeFindings, describeProof } from "#lib/author/evidence.ts";
import type { ToolCall, ToolInput, ToolName } from "#lib/author/tools.ts";
import { lastEventSeen } from "#lib/author/transcript.ts";
import type { NewEvent } from "#lib/cases/log.ts";
import { readinessOf } from "#lib/cases/readiness.ts";
import { roomLeft } from "#lib/costs/ledger.ts";
import { untrusted } from "#lib/models/untrusted.ts";
import type { Changes } from "../step.ts";
import type { AuthorContext } from "./author.ts";
import { useConnector } from "./connector.ts";
import { mergeTarget } from "./merge.ts";
import { seal } from "./seal.ts";

export type ToolOutcome = { text: string; endsTurn?: boolean } & Pick<Changes, "events" | "also">;

type CaseToolCall = ToolCall<Exclude<ToolName, "read" | "search" | "write" | "edit" | "bash">>;

export async function caseTool(context: AuthorContext, call: CaseToolCall): Promise<ToolOutcome> {
  const { run } = context;
  const seen = lastEventSeen(context.transcript);
  const last = (event: NewEvent): ToolOutcome => ({ text: "Done.", events: [event], endsTurn: true });
  switch (call.name) {
    case "plan":
      return { text: "Saved.", events: [{ type: "planned", steps: call.input.steps }] };
    case "reply":
      return reply(context, call.input);
    case "confirm": {
      const { commentId } = call.input;
      const isAnswer = run.pull?.trial?.answers.some((answer) => answer.commentId === commentId);
      if (!isAnswer)
        return { text: "Refused. That is not the reporter's own answer to the request to try the fix." };
      return { text: "Recorded.", events: [{ type: "confirmed", commentId }] };
    }
    case "connector":
      return useConnector(context, call.input);
    case "merge_target":
      return mergeTarget(context, run);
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

function reply({ run }: AuthorContext, { text, thread }: ToolInput<"reply">): ToolOutcome {
  if (run.repliesLeft <= 0) return { text: "Not sent: nobody is waiting for an answer." };
  if (thread && !run.pull?.threads.includes(thread))
    return { text: `Not sent: there is no thread ${thread}.` };
  return { text: "It will be posted.", events: [{ type: "replied", text, thread }] };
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
  const conditions = run.pull ? readinessOf(run.head, run.pull).conditions : [];
  return [
    `Goal: ${run.goal}.`,
    run.pull ? `Pull request: #${run.pull.number}.` : "There is no pull request.",
    ...conditions.map(({ words, names }) =>
      names.length ? `${words}: ${JSON.stringify(names)}` : `${words}.`,
    ),
    ...(run.pull?.findings.length ? [describeFindings(run.pull.findings)] : []),
    `Budget left: $${Math.max(0, room.usd).toFixed(2)}.`,
    run.candidate?.proof ? describeProof(run.candidate.proof) : "There is no proof yet.",
  ].join("\n");
}
