/** Turns the events that the author has not read into messages, each with its sender and their right. */
import type { UserModelMessage } from "ai";
import type { Approval, Logged, Report } from "#lib/cases/events.ts";
import type { Run } from "#lib/cases/run.ts";
import { untrusted } from "#lib/models/untrusted.ts";
import { describeProof } from "./evidence.ts";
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
      const stands = event.type === "approved" || (event.type === "commented" && event.role === "maintainer");
      return message ? [{ message, eventId: event.id, mark: stands ? ("pinned" as const) : null }] : [];
    });
}

function messageFor(event: Logged, run: Run): UserModelMessage | undefined {
  switch (event.type) {
    case "approved":
      return from(event.by, "maintainer", describeApproval(event, event.id === run.id));
    case "commented":
      return from(event.by, event.role, event.role === "maintainer" ? event.body : untrusted(event.body));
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
    case "released":
      return from(event.by, "maintainer", "Publish the held candidate.");
    case "pushed":
      return fromDocket(`Your candidate is commit ${event.commit} on the branch ${event.branch}.`);
    case "pull-opened":
      return fromDocket(`Pull request #${event.number} is open.`);
    case "reminded":
      return fromDocket(
        "You stopped with no next step. Go on with the work, or end with submit, ask_reporter, decline or hand_off.",
      );
    case "budget-low":
      return fromDocket("The budget is nearly spent. Submit now if your work is ready; if not, hand off.");
    case "budget-raised":
      return from(event.by, "maintainer", "The budget is raised. Go on.");
  }
}

function describeApproval({ goal, report, comment, env = {} }: Approval, isFirst: boolean): string {
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  return [
    goal === "reproduce" ? "Goal: reproduce. Write a failing test, and change no source." : "Goal: fix.",
    comment?.body,
    variables.length > 0 && `Proofs will run with ${variables.join(" ")}.`,
    isFirst && `The report, by ${report.author}:\n${quote(report)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

const quote = ({ title, body }: Report) => untrusted(`${title}\n\n${body}`);
