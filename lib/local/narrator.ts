/** Tells what a case does as it does it, from the rows that the engine stores. */
import type { ModelMessage } from "ai";
import { and, eq, gt } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { events, messages } from "#db/schema.ts";
import { toolCallsOf } from "#lib/author/transcript.ts";
import type { CaseEvent } from "#lib/cases/events.ts";

export type Say = (line: string) => void;

const longestSilenceMs = 30_000;
const longestLine = 200;
const telling = ["command", "pattern", "path", "number", "title", "summary", "question", "reason", "text"];

/** Gives a function that says whatever is new since it was last called. */
export function narrator(db: Db, caseId: number, say: Say): () => Promise<void> {
  const last = { message: 0, event: 0, newsAt: Date.now(), spokeAt: Date.now() };
  return async () => {
    const [said, logged] = await db.transaction(
      async (tx) =>
        [
          await tx
            .select()
            .from(messages)
            .where(and(eq(messages.caseId, caseId), gt(messages.id, last.message)))
            .orderBy(messages.id),
          await tx
            .select()
            .from(events)
            .where(and(eq(events.caseId, caseId), gt(events.id, last.event)))
            .orderBy(events.id),
        ] as const,
    );
    last.message = said.at(-1)?.id ?? last.message;
    last.event = logged.at(-1)?.id ?? last.event;

    const lines = [
      ...said.map(({ createdAt, message }) => ({ createdAt, lines: callsIn(message) })),
      ...logged.map(({ createdAt, data }) => ({ createdAt, lines: [milestone(data) ?? []].flat() })),
    ]
      .sort((one, other) => Number(one.createdAt) - Number(other.createdAt))
      .flatMap((news) => news.lines);
    if (lines.length > 0) last.newsAt = Date.now();
    else if (Date.now() - last.spokeAt < longestSilenceMs) return;
    else lines.push(`Still at that step, after ${Math.round((Date.now() - last.newsAt) / 1000)} s`);
    last.spokeAt = Date.now();
    for (const line of lines) say(shortened(line));
  };
}

/** One line each, so that the model's text cannot pose as a line of Docket's. */
function shortened(text: string): string {
  const line = text.trimEnd().replace(/\s*[\r\n]\s*/g, " ⏎ ");
  return line.length > longestLine ? `${line.slice(0, longestLine)}…` : line;
}

function callsIn(message: ModelMessage): string[] {
  return toolCallsOf(message).map(({ toolName, input }) => {
    const fields = new Map(Object.entries(input ?? {}));
    return `  ${toolName} ${telling.map((name) => fields.get(name)).find(Boolean) ?? ""}`;
  });
}

function milestone(event: CaseEvent): string | undefined {
  switch (event.type) {
    case "reported":
      return `Reading the report: ${event.report.title}`;
    case "triaged":
      return `Triage: ${event.triage.kind}, ${event.triage.severity} severity`;
    case "triage-skipped":
      return "Triage failed";
    case "started":
      return `Preparing a workspace at ${event.commit.slice(0, 12)}`;
    case "sealed":
      return "Proving the change";
    case "proved":
      return `Proof: ${event.proof.verdict}`;
    case "budget-low":
      return "The budget is nearly spent";
    case "pushed":
      return `Pushed ${event.branch}`;
    case "pull-opened":
      return `Opened ${event.url}`;
  }
}
