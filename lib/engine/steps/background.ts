import { readTranscript } from "#lib/author/transcript.ts";
import type { Logged } from "#lib/cases/events.ts";
import type { Intent } from "#lib/cases/intents.ts";
import { readLog } from "#lib/cases/log.ts";
import type { Evidence } from "#lib/screen/screen.ts";
import type { StepContext } from "../step.ts";

/** What the author had read, thought and asked for before a write, which is where an injection shows. */
export async function background(
  { write }: Intent,
  { docket: { db }, facts, row }: StepContext,
): Promise<Evidence> {
  const { run } = facts;
  const log = await readLog(db, row.id);
  const transcript = run ? await readTranscript(db, { caseId: row.id, runId: run.id }) : [];
  const parts = transcript.flatMap(({ message: { role, content } }) =>
    role === "user" || typeof content === "string" ? [] : [...content],
  );
  const results = (isConnector: boolean) =>
    parts.flatMap((part) =>
      part.type === "tool-result" &&
      (part.toolName === "connector") === isConnector &&
      part.output.type === "text"
        ? [part.output.value]
        : [],
    );
  const reads = log.flatMap((event) =>
    event.type === "relay-read" ? [`${event.service} ${JSON.stringify(event.request)}`] : [],
  );
  const notes = [...(run?.plan ?? []), ...parts.filter((part) => part.type === "text")].map(
    ({ text }) => text,
  );

  // A cap keeps the start of a channel, and the newest results bear most on this write.
  return {
    report: channel(log.flatMap(outsidersWords)),
    toolResults: channel(results(false).reverse()),
    connectorResults: channel(results(true).reverse()),
    notes: channel(notes),
    destinations: channel([write.kind === "relay" ? write.service : `GitHub: ${write.kind}`, ...reads]),
  };
}

const channel = (texts: string[]) => ({ text: [...new Set(texts)].join("\n\n") });

function outsidersWords(event: Logged): string[] {
  if ("report" in event) return [`${event.report.title}\n${event.report.body}`];
  if (event.type === "check-failed") return [event.logTail];
  if (!("role" in event) || event.role === "maintainer") return [];
  return [event.body, ...("findings" in event ? event.findings.map(({ body }) => body) : [])];
}
