/** The versions of Node and Go that a project asks for, and notes on those that it got. */
import semver from "semver";
import type { Manager } from "./managers.ts";
import { parseManifest, type Survey } from "./survey.ts";

/** `by` says who asks, with its verb. */
export type Wish = { range: string; by: string };

/** A pin on an older Node is more often forgotten than meant. */
const oldestPinned = 18;

function enginesOf({ versionFiles }: Survey): string | undefined {
  const range = parseManifest(versionFiles.get("package.json") ?? "")?.engines.node;
  return semver.validRange(range) ? range : undefined;
}

/** A pin gives only its major version, so that few are ever fetched. */
export function nodePin(survey: Survey): Wish | undefined {
  const { versionFiles } = survey;
  const pins = {
    ".nvmrc": versionFiles.get(".nvmrc"),
    ".node-version": versionFiles.get(".node-version"),
    ".tool-versions": /^node(?:js)?\s(.*)/m.exec(versionFiles.get(".tool-versions") ?? "")?.[1],
    "package.json": parseManifest(versionFiles.get("package.json") ?? "")?.volta.node,
  };
  for (const [file, text = ""] of Object.entries(pins)) {
    const major = /^\s*v?(\d+)\b/m.exec(text)?.[1];
    if (major && Number(major) >= oldestPinned && semver.intersects(major, enginesOf(survey) ?? "*"))
      return { range: major, by: `${file} asks` };
  }
  return undefined;
}

/** Node 18 got long-term support in October 2022, and the next even version in each October since. */
function supportedOn(day: string): string[] {
  const years = Number(day.slice(0, 4)) - 2022 - Number(day.slice(5, 7) < "11");
  const major = `${oldestPinned + 2 * Math.max(0, years)}`;
  // Two late releases broke many loaders: 18.19 gave them a thread, and 20.19 guesses whether a file is a module.
  return day < "2025-03" ? [years > 0 ? "20.18" : "18.18", major] : [major];
}

function nodeWish(survey: Survey, asOf: string | undefined): Wish | undefined {
  const pin = nodePin(survey);
  if (pin) return pin;
  const engines = enginesOf(survey);
  const dated = asOf && supportedOn(asOf).find((range) => semver.intersects(range, engines ?? "*"));
  if (dated) return { range: dated, by: "The base's date asks" };
  const allowsCurrent = engines && semver.intersects(engines, `>=${oldestPinned}`);
  return allowsCurrent ? { range: engines, by: "package.json asks" } : undefined;
}

function goWish({ versionFiles }: Survey): Wish | undefined {
  const least = /^go\s+(\d+(?:\.\d+){1,2})/m.exec(versionFiles.get("go.mod") ?? "")?.[1];
  return least ? { range: `>=${least}`, by: "go.mod asks" } : undefined;
}

/** What the project's files ask of the `tools` that it needs, and over that what its settings ask. */
export function wishesOf(
  survey: Survey,
  tools: string[],
  settings: Record<string, string> = {},
  asOf?: string,
) {
  const inFiles: Record<string, Wish | undefined> = { node: nodeWish(survey, asOf), go: goWish(survey) };
  // Were a pin only for trees that install JavaScript, a change could choose its Node by adding a package.json.
  const needed = inFiles.node ? ["node", ...tools] : tools;
  return new Map<string, Wish>([
    ...needed.map((tool) => [tool, inFiles[tool] ?? { range: "*", by: "The project asks" }] as const),
    ...Object.entries(settings).map(([tool, range]) => [tool, { range, by: "The settings ask" }] as const),
  ]);
}

export function toolchainNotes(
  wishes: Map<string, Wish>,
  versions: Record<string, string>,
  manager: Manager,
) {
  return [...wishes].flatMap(([tool, { range, by }]) => {
    const version = versions[tool];
    if (tool === manager.name ? manager.range === range : version && semver.satisfies(version, range))
      return [];
    const instead = version
      ? `${version} ran, because no such version is installed or could be fetched`
      : "Docket cannot provide it here";
    return [`${by} for ${tool} ${range}, but ${instead}.`];
  });
}
