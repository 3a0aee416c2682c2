/** The part of the gate that decides whether a write's untrusted text and code may leave. */
import { readTranscript } from "#lib/author/transcript.ts";
import { readCandidate } from "#lib/cases/candidates.ts";
import { protectedPaths } from "#lib/cases/change-rules.ts";
import { hashOf } from "#lib/cases/holds.ts";
import type { Intent } from "#lib/cases/intents.ts";
import { readLog } from "#lib/cases/log.ts";
import type { Settings } from "#lib/config/settings.ts";
import { BudgetSpent } from "#lib/costs/ledger.ts";
import { type Generate, isHopeless } from "#lib/models/generate.ts";
import { configuredRegistries } from "#lib/sandbox/registries.ts";
import { type Evidence, ownSecrets, screen } from "#lib/screen/screen.ts";
import type { StepContext } from "../step.ts";
import { modelFor, modelName } from "./model.ts";
import type { Outcome } from "./send.ts";

/** A passing fault of the model's is tried this often before it counts as the screen failing. */
const tries = 3;

/** Returns nothing once every part is cleared. Fixed wording has no parts, so it skips the screen. */
export async function clearance(
  intent: Intent,
  context: StepContext,
  settings: Settings,
): Promise<Outcome | undefined> {
  const { docket, facts, row, lease } = context;
  const { write } = intent;
  const patch =
    write.kind === "commit" ? (await readCandidate(docket.db, write.candidateId)).patch : undefined;
  const clearanceOf = (part: string | Buffer) => facts.holds.byHash[hashOf(part)];
  const parts = [...new Set(intent.untrusted), ...(patch ? [patch] : [])];

  if (parts.some((part) => clearanceOf(part) === "discarded")) {
    return { state: "void", events: patch ? [{ type: "handed-off", cause: "discarded", detail: "" }] : [] };
  }
  if (parts.some((part) => clearanceOf(part) === "held")) return { state: "held" };
  const fresh = parts.filter((part) => !clearanceOf(part));
  if (fresh.length === 0) return;

  const texts = fresh.filter((part) => typeof part === "string");
  const outgoing = {
    text: { text: texts.join("\n\n") },
    ...(patch && { patch: { text: patch.toString() } }),
  };
  const destinations = { text: write.kind === "relay" ? write.service : `GitHub: ${write.kind}` };
  let fault: unknown;
  const model = modelName(context, "screen") ? modelFor(context, "screen") : undefined;
  const generate: Generate | undefined =
    model &&
    ((request) =>
      model(request).catch((error) => {
        if (!isHopeless(error) && !(error instanceof BudgetSpent)) fault = error;
        throw error;
      }));
  const screening = await screen(
    { ...(await background(context)), destinations, ...outgoing },
    {
      generate,
      secrets: ownSecrets(docket.env.variables),
      isProtected: protectedPaths(settings),
      registries: async () => (await configuredRegistries(["npm", "pip"])).urls,
      ...settings.screen,
      signal: lease.signal,
    },
  );
  if (fault && row.failures + 1 < tries) throw fault;

  const hashes = fresh.map(hashOf);
  const why =
    write.kind === "relay" ? "ticket" : screening.holds ? "screen" : facts.hasReadPrivate && "private";
  if (!why) return { state: "pending", events: [{ type: "screened", hashes, warnings: screening.warnings }] };
  const candidateId = write.kind === "commit" ? write.candidateId : undefined;
  return {
    state: "held",
    events: [{ type: "write-held", why, kind: write.kind, hashes, texts, candidateId, screening }],
  };
}

/** What the author had read and thought, which is where an injection shows. */
async function background({ docket: { db }, facts, row }: StepContext): Promise<Evidence> {
  const { run, report } = facts;
  const said = (await readLog(db, row.id)).flatMap((event) => {
    if ("report" in event) return [`${event.report.title}\n${event.report.body}`];
    if (event.type === "check-failed") return [event.logTail];
    if (event.type === "reviewed" && event.role !== "maintainer")
      return [event.body, ...event.findings.map(({ body }) => body)];
    return event.type === "commented" && event.role !== "maintainer" ? [event.body] : [];
  });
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
  const notes = [...(run?.plan ?? []), ...parts.filter((part) => part.type === "text")].map(
    ({ text }) => text,
  );
  const channel = (texts: string[]) => ({ text: [...new Set(texts)].join("\n\n") });
  return {
    report: channel([`${report.title}\n${report.body}`, ...said]),
    toolResults: channel(results(false)),
    connectorResults: channel(results(true)),
    notes: channel(notes),
  };
}
