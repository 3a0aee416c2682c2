/** A repository's `.github/docket.yml`. */
import { closest, distance } from "fastest-levenshtein";
import { isNode, LineCounter, parseDocument } from "yaml";
import { z } from "zod";
import { faultIn, maxBytes } from "./yaml-limits.ts";

export const settingsPath = ".github/docket.yml";

const text = z.string({ error: "expected text" });
const flag = z.stringbool({ error: "expected true or false" });
const amount = z.coerce.number({ error: "expected a number, such as 2.50" }).nonnegative();
const share = z.coerce.number({ error: "expected a number from 0 to 1" }).min(0).max(1);
const list = z.union([z.array(text), text.transform((item) => [item])], { error: "expected a list" });
const login = text.transform((name) => name.replace(/^@/, ""));
/** Always an App: a person who has the same name must not be taken for it. */
const bot = login.transform((name) => `${name.toLowerCase().replace(/\[bot\]$/, "")}[bot]`);
const label = (name: string) => text.max(50).default(name);

const sections = {
  budget: z.strictObject({
    perCase: amount.default(10),
    perDay: amount.default(50),
    perMonth: amount.default(300),
  }),
  labels: z.strictObject({
    fix: label("docket"),
    reproduce: label("docket:reproduce"),
    reproduced: label("docket:reproduced"),
    notReproduced: label("docket:not-reproduced"),
    skipped: label("docket:skipped"),
    failed: label("docket:failed"),
    awaitingReporter: label("docket:awaiting-reporter"),
    verified: label("docket:verified"),
  }),
  triage: z.strictObject({ confidence: share.default(0.8) }),
  intake: z.strictObject({
    auto: flag.default(false),
    goal: z.enum(["fix", "reproduce"]).default("fix"),
    confidence: share.default(0.8),
    maxSize: z.enum(["small", "medium", "large"]).default("small"),
    perDay: amount.default(10),
    perReporterPerDay: amount.default(2),
    maintainers: flag.default(false),
    triageRole: flag.default(false),
  }),
  review: z.strictObject({
    bot: bot.optional(),
    ask: text.optional(),
    deadlineMinutes: amount.default(30),
  }),
  screen: z.strictObject({
    onFailure: z.enum(["hold", "warn"]).default("hold"),
    onPartial: z.enum(["hold", "hold-outgoing", "warn"]).default("hold-outgoing"),
  }),
  preview: z.strictObject({ check: text, bot, host: text }),
};

export const settingsFile = z.strictObject({
  dryRun: flag.default(false),
  install: text.optional(),
  build: text.optional(),
  test: text.optional(),
  env: z.record(z.string().regex(/^[A-Za-z_]\w*$/), text).optional(),
  services: text.optional(),
  toolchain: z.record(z.string(), text).optional(),
  registries: list.optional(),
  suite: z.enum(["all", "packages", "changed"]).optional(),
  instructions: text.optional(),
  changeset: text.optional(),
  signOff: text.regex(/^[^<>\n]+ <[^<>\s]+>$/, "expected Name <email>").optional(),
  targetBranch: text.optional(),
  protectedPaths: list.default([]),
  maxPatchKb: amount.default(512),
  maxPatchFiles: amount.default(50),
  areas: z.record(z.string(), list).default({}),
  assignee: login.optional(),
  proveAll: flag.default(false),
  checksDeadlineMinutes: amount.default(120),
  triage: sections.triage.prefault({}),
  intake: sections.intake.prefault({}),
  screen: sections.screen.prefault({}),
  connectors: list.default([]).transform((names) => names.map((name) => name.toLowerCase())),
  review: sections.review.prefault({}),
  preview: sections.preview.optional(),
  budget: sections.budget.prefault({}),
  labels: sections.labels.prefault({}),
});

const schema = settingsFile.transform(
  ({ install, build, test, env, services, toolchain, registries, suite, ...rest }) => ({
    ...rest,
    project: { install, build, test, env, services, toolchain, registries, suite },
  }),
);

export type Settings = z.output<typeof schema>;

class SettingsError extends Error {
  constructor(problem: string, line?: number) {
    super(`${settingsPath}${line ? `, line ${line}` : ""}: ${problem}`);
  }
}

/** Text copied from a web page has no-break spaces, which YAML and shells take for letters. */
export const asTyped = (source: string) => source.replaceAll("\u00a0", " ").replace(/\r\n?/g, "\n");

/** Throws a `SettingsError` that names the line. An empty text gives the defaults. */
export function parseSettings(source: string): Settings {
  if (Buffer.byteLength(source) > maxBytes) throw new SettingsError("the file is larger than 64 KB");
  if (source.includes("\0")) throw new SettingsError("the file is not UTF-8 text; save it as UTF-8");

  if (/^\s*```/.test(source)) throw new SettingsError("remove the ``` lines around the settings", 1);

  const lineCounter = new LineCounter();
  // The failsafe schema reads every value as text, so that a version such as 3.10 keeps its zero.
  const options = { schema: "failsafe", stringKeys: true, lineCounter, prettyErrors: false };
  const document = parseDocument(asTyped(source), options);
  const lineAt = (offset: number) => lineCounter.linePos(offset).line;
  const fault = faultIn(document, source.length);
  if (fault) throw new SettingsError(fault.problem, lineAt(fault.offset));

  const result = schema.safeParse(document.toJS({ reviver: dropBlankSettings, maxAliasCount: -1 }) ?? {});
  if (result.success) return result.data;

  const { path, problem } = explain(result.error.issues[0]);
  const node = document.getIn(path, true);
  throw new SettingsError(problem, isNode(node) && node.range ? lineAt(node.range[0]) : undefined);
}

/** `test:` with nothing after it is unset. A blank variable under `env` is a value. */
function dropBlankSettings(key: unknown, value: unknown): unknown {
  return value === "" && (key === "" || knownKeys.includes(String(key))) ? undefined : value;
}

const knownKeys = [settingsFile, ...Object.values(sections)].flatMap((section) => Object.keys(section.shape));

function explain(issue: z.core.$ZodIssue | undefined): { path: PropertyKey[]; problem: string } {
  if (issue?.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    const likely = closest(key, knownKeys);
    const hint = likely !== key && distance(key, likely) <= 3 ? `; did you mean "${likely}"?` : "";
    return { path: [...issue.path, key], problem: `"${key}" is not a setting here${hint}` };
  }
  if (!issue?.path.length) return { path: [], problem: "expected lines of the form `key: value`" };
  return { path: issue.path, problem: `${issue.path.join(".")}: ${issue.message}` };
}

/** The settings to act on. Under an error, open cases keep the last valid ones, and no work starts. */
export function settingsInForce(source: string, lastValid = ""): { settings: Settings; error?: string } {
  try {
    return { settings: parseSettings(source) };
  } catch (error) {
    const dryRun = /(^|[\n\r])[^\w\n\r]*dry.?run(?!\W*(false|no|off))/i.test(source.replace(/#.*|\0/g, ""));
    const { message } = error instanceof SettingsError ? error : new SettingsError(String(error));
    const { settings } = settingsInForce(lastValid);
    return { settings: { ...settings, dryRun: dryRun || settings.dryRun }, error: message };
  }
}
