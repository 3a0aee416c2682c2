import type { CaseEvent, Logged } from "#lib/cases/events.ts";
import { verdictWords } from "#lib/messages/proof.ts";
import { describeHandOff } from "./decision.ts";
import { describeHold } from "./holds.ts";

export const timelineOf = (log: Logged[]) =>
  log.map((event) => ({
    id: event.id,
    type: event.type,
    words: describeEvent(event),
    at: new Date(event.loggedAt),
  }));

/** An event in a few words. One that has none of its own here is shown by its name. */
export function describeEvent(event: CaseEvent): string {
  switch (event.type) {
    case "reported":
      return `${event.report.author} reported it`;
    case "edited":
      return "The report was edited";
    case "commented":
      return `${event.by} wrote, as ${event.role}`;
    case "approved":
      return `${event.by} approved: ${event.goal}, by ${event.via}`;
    case "refused":
      return `A request by ${event.by} was refused (${event.why})`;
    case "stopped":
      return `${event.by} stopped it (${event.via})`;
    case "released":
      return `${event.by} released candidate ${event.candidateId}`;
    case "budget-raised":
      return `${event.by} raised the budget by $${event.usd.toFixed(2)}`;
    case "planned":
      return "The author updated its plan";
    case "replied":
      return "The author replied";
    case "asked":
      return "The author asked the reporter";
    case "sealed":
      return `The author sealed candidate ${event.candidate.id}`;
    case "rested":
      return "The author ended its turn";
    case "declined":
      return "The author declined";
    case "triaged":
      return `Triaged as ${event.triage.kind}`;
    case "started":
      return `Started from ${event.branch} at ${event.commit.slice(0, 7)}`;
    case "proved":
      return `Candidate ${event.candidateId}: ${verdictWords[event.proof.verdict].toLowerCase()}`;
    case "compared":
      return `A second reading ${event.doubt === null ? "matched the test to the report" : "doubts the test"}`;
    case "read":
      return "Read the pull request";
    case "head-moved":
      return `The head moved to ${event.commit.slice(0, 7)}`;
    case "head-proved":
      return `Commit ${event.commit.slice(0, 7)}: ${verdictWords[event.proof.verdict].toLowerCase()}`;
    case "reviewed":
      return `${event.by} reviewed it`;
    case "check-failed":
      return `The check ${event.name} failed`;
    case "waived":
      return `${event.by} waived the proof of ${event.commit.slice(0, 7)}`;
    case "handed-off":
      return describeHandOff(event).replace(/\.$/, "");
    case "screened":
      return ["The screen passed a write.", ...event.warnings].join(" ").replace(/\.$/, "");
    case "write-held":
      return describeHold(event).replace(/\.$/, "");
    case "write-decided":
      return event.decision === "expired" || event.decision === "withdrawn"
        ? `A held write lapsed: ${event.decision}`
        : `${event.by} ${event.decision} a held write`;
    case "relay-read":
      return `Read from ${event.service}: ${event.request.operation} ${JSON.stringify(event.request.input).slice(0, 200)}`;
    case "relay-asked":
      return `The author asked to write to ${event.service}`;
    case "relay-answered":
      return `The write to ${event.service} ${event.isDone ? "is done" : "is not confirmed"}: ${event.text}`;
    case "comment-posted":
      return `Commented on #${event.on}`;
    case "committed":
      return `Made commit ${event.commit.slice(0, 7)}`;
    case "pushed":
      return `Pushed ${event.branch}`;
    case "pull-opened":
      return `Opened pull request #${event.number}`;
    case "pull-closed":
      return `The pull request was ${event.merged ? "merged" : "closed"}`;
    default:
      return event.type.replace(/^./, (first) => first.toUpperCase()).replaceAll("-", " ");
  }
}
