/** Turns the events that the author has not read into messages, each with its sender and their right. */
import type { UserModelMessage } from "ai";
import type { Approval, Logged, Report } from "#lib/cases/events.ts";
import type { Run } from "#lib/cases/run.ts";
import { untrusted } from "#lib/models/untrusted.ts";
import { describeFindings, describeProof } from "./evidence.ts";
import type { NewEntry } from "./transcript.ts";

function from(sender: string, role: string, text: string): UserModelMessage {
  return {
    role: "user",
    content: `<message from=${JSON.stringify(sender)} role="${role}">\n${text}\n</message>`,
  };
}

export const fromDocket = (text: string) => from("Docket", "Docket", text);

/** People's comments from before the run are part of its brief, after the report itself. */
export function inbox(log: Logged[], run: Run, seen: number): NewEntry[] {
  return log
    .filter(({ id, type }) => id > seen && (id >= run.id || type === "commented"))
    .sort((a, b) => Number(b.id === run.id) - Number(a.id === run.id))
    .flatMap((event) => {
      const message = messageFor(event, run);
      const stands = event.type === "approved" || ("role" in event && event.role === "maintainer");
      return message ? [{ message, eventId: event.id, mark: stands ? ("pinned" as const) : null }] : [];
    });
}

function messageFor(event: Logged, run: Run): UserModelMessage | undefined {
  const owed = run.pull?.findings.length ? ` ${describeFindings(run.pull.findings)}` : "";
  switch (event.type) {
    case "approved":
      return from(
        event.by,
        event.via === "intake" ? "Docket" : "maintainer",
        describeApproval(event, event.id === run.id),
      );
    case "commented": {
      const canConfirm = run.pull?.trial?.answers.some(({ commentId }) => commentId === event.commentId);
      const lead = canConfirm ? `The reporter's comment ${event.commentId}:\n` : "";
      return from(event.by, event.role, lead + asSaidBy(event.role, event.body));
    }
    case "reviewed": {
      const inline = event.findings
        .filter(({ thread }) => thread)
        .map(({ thread, place, body }) => `Thread ${thread}, on ${place}:\n${body}`);
      return from(
        event.by,
        event.role,
        `A review: ${event.state}.\n${asSaidBy(event.role, [event.body, ...inline].join("\n\n"))}`,
      );
    }
    case "check-failed":
      return from("CI", "CI", `A required check failed.\n${untrusted(`${event.name}\n\n${event.logTail}`)}`);
    case "conflicted":
      return fromDocket(
        "The pull request conflicts with its target. Use merge_target, resolve the conflicts and submit.",
      );
    case "head-moved": {
      const marked = event.conflicts.length
        ? ` They conflict, and there are markers in ${JSON.stringify(event.conflicts)}.`
        : "";
      return fromDocket(
        `Someone else pushed ${event.commit} to the pull request. The work tree is now that commit, with any edits of yours that were not published.${marked} Build on their work, and never undo it.`,
      );
    }
    case "head-proved":
      return fromDocket(`The proof of commit ${event.commit}. ${describeProof(event.proof)}`);
    case "adopted":
      return fromDocket(
        [
          `Pull request #${event.pull}, by ${event.author}, was handed to you, and its description is the report. Carry it until it is proven and ready.`,
          ...event.issues.map(
            ({ number, otherCase }) =>
              `It closes #${number}${otherCase ? `, which has another open case of Docket's (${otherCase})` : ""}.`,
          ),
        ].join("\n"),
      );
    case "edited":
      return fromDocket(
        `The report was edited. No maintainer has approved this text.\n${quote(event.report)}`,
      );
    case "proved":
      return fromDocket(describeProof(event.proof));
    case "compared":
      return fromDocket(
        event.doubt === null
          ? "A second reading found that the failing test matches the report."
          : `A second reading doubts that the failing test matches the report.\n${untrusted(event.doubt)}`,
      );
    case "write-decided":
      return event.decision === "released" || event.decision === "withdrawn"
        ? undefined
        : fromDocket(
            `A write of yours (${event.kind}) was ${event.decision}, and not sent. Go on without it.`,
          );
    case "relay-answered":
      return fromDocket(
        `Your write to ${event.service} ${event.isDone ? "is done" : "is not confirmed"}.\n${untrusted(event.text)}`,
      );
    case "released":
      return from(event.by, "maintainer", "Publish the held candidate.");
    case "pushed":
      return fromDocket(`Your candidate is commit ${event.commit} on the branch ${event.branch}.${owed}`);
    case "pull-opened":
      return fromDocket(`Pull request #${event.number} is open.`);
    case "reminded":
      return fromDocket(
        `You stopped with no next step. Go on with the work, or end with submit, ask_reporter, decline or hand_off.${owed}`,
      );
    case "budget-low":
      return fromDocket("The budget is nearly spent. Submit now if your work is ready; if not, hand off.");
    case "budget-raised":
      return from(event.by, "maintainer", "The budget is raised. Go on.");
  }
}

function describeApproval({ goal, via, report, comment, env = {} }: Approval, isFirst: boolean): string {
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  return [
    goal === "reproduce" ? "Goal: reproduce. Write a failing test, and change no source." : "Goal: fix.",
    via === "intake" && "No maintainer has read this report. Decline unless it is a clear and small change.",
    comment?.body,
    variables.length > 0 && `Proofs will run with ${variables.join(" ")}.`,
    isFirst && `The report, by ${report.author}:\n${quote(report)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

const asSaidBy = (role: string, text: string) => (role === "maintainer" ? text : untrusted(text));

const quote = ({ title, body }: Report) => untrusted(`${title}\n\n${body}`);
