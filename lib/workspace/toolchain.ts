/** The versions of Node and Go that a project asks for, and notes on those that it got. */
import semver from "semver";
import type { Manager } from "./managers.ts";
import { parseManifest, type Survey } from "./survey.ts";

/** `by` says who asks, with its verb. */
export type Wish = { range: string; by: string };

/** A pin on an older Node is more often forgotten than meant. */
const oldestPinned = 18;

/** A pin gives only its major version, so that few are ever fetched. */
function nodeWish({ versionFiles }: Survey): Wish | undefined {
  const manifest = parseManifest(versionFiles.get("package.json") ?? "");
  const pins = {
    ".nvmrc": versionFiles.get(".nvmrc"),
    ".node-version": versionFiles.get(".node-version"),
    ".tool-versions": /^node(?:js)?\s(.*)/m.exec(versionFiles.get(".tool-versions") ?? "")?.[1],
    "package.json": manifest?.volta.node,
  };
  const engines = semver.validRange(manifest?.engines.node) ? manifest?.engines.node : undefined;
  for (const [file, text = ""] of Object.entries(pins)) {
    const major = /^\s*v?(\d+)\b/m.exec(text)?.[1];
    if (major && Number(major) >= oldestPinned && semver.intersects(major, engines ?? "*"))
      return { range: major, by: `${file} asks` };
  }
  const allowsCurrent = engines && semver.intersects(engines, `>=${oldestPinned}`);
  return allowsCurrent ? { range: engines, by: "package.json asks" } : undefined;
}

function goWish({ versionFiles }: Survey): Wish | undefined {
  const least = /^go\s+(\d+(?:\.\d+){1,2})/m.exec(versionFiles.get("go.mod") ?? "")?.[1];
  return least ? { range: `>=${least}`, by: "go.mod asks" } : undefined;
}

/** What the project's files ask of the `tools` that it needs, and over that what its settings ask. */
export function wishesOf(survey: Survey, tools: string[], settings: Record<string, string> = {}) {
  const inFiles: Record<string, Wish | undefined> = { node: nodeWish(survey), go: goWish(survey) };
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
