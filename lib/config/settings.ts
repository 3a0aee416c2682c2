/** Reads a repository's `.github/docket.yml`. */
import { closest, distance } from "fastest-levenshtein";
import { isNode, LineCounter, parseDocument } from "yaml";
import type { z } from "zod";
import { knownKeys, settingsShape } from "./settings-shape.ts";
import { faultIn, maxBytes } from "./yaml-limits.ts";

export const settingsPath = ".github/docket.yml";

export type Settings = z.output<typeof settingsShape>;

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

  const result = settingsShape.safeParse(
    document.toJS({ reviver: dropBlankSettings, maxAliasCount: -1 }) ?? {},
  );
  if (result.success) return result.data;

  const { path, problem } = explain(result.error.issues[0]);
  const node = document.getIn(path, true);
  throw new SettingsError(problem, isNode(node) && node.range ? lineAt(node.range[0]) : undefined);
}

/** `test:` with nothing after it is unset. A blank variable under `env` is a value. */
function dropBlankSettings(key: unknown, value: unknown): unknown {
  return value === "" && (key === "" || knownKeys.includes(String(key))) ? undefined : value;
}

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
