/** Rules for package.json. A diff shows only pieces of the file, so it is read as tokens, not as JSON. */
import { after, before, type FileChange } from "./diff.ts";
import { type Hit, leavesTree } from "./file-rules.ts";

/** `name` is unknown where the hunk begins inside the object. */
type Section = { name?: string; hasVersions?: boolean };
type Entry = { key: string; value: string; section: Section };

// Were closing quotes required, a long line without one would be read again from each `\"` in it.
const token = /"((?:[^"\\\n]|\\[^\n])*)"?(?:\s*:\s*(?:"((?:[^"\\\n]|\\[^\n])*)"?|(\{)))?|[{}]/g;
const version = /^(workspace:|catalog:|[\^~]?\d+(\.[\dx]+){0,2}(-[\w.]+)?$)/;

function decode(text: string): string {
  try {
    return JSON.parse(`"${text}"`);
  } catch {
    return text;
  }
}

function entriesIn(piece: string): Entry[] {
  const open: Section[] = [{}];
  const entries: Entry[] = [];
  for (const [whole, key = "", value, opens] of piece.matchAll(token)) {
    const section = open.at(-1) ?? {};
    if (whole === "}") open.splice(-1, 1, ...(open.length === 1 ? [{}] : []));
    else if (whole === "{" || opens) open.push({ name: holdsPackages(section) ? section.name : decode(key) });
    else if (value !== undefined) {
      entries.push({ key: decode(key), value: decode(value).trim(), section });
      if (key !== "version" && version.test(value)) section.hasVersions = true;
    }
  }
  return entries;
}

const holdsPackages = ({ name = "" }: Section) =>
  /(dependencies|^overrides|^resolutions|^catalogs?)$/i.test(name);

const installScript = /^((pre|post)?(install|prepare)|prepublish|dependencies|pnpm:devPreinstall)$/;
const runsOnInstall = ({ key, value, section }: Entry) =>
  installScript.test(key) && (section.name ?? "scripts") === "scripts" && !version.test(value);

const remote = /^((git(\+\w+)?|https?|ssh|github|gitlab|bitbucket|gist):|[\w.-]+@[\w.-]+:)/i;
const shorthand = /^\w[\w.-]*\/[\w.-]+(#.*)?$/;
const metadata = /^(url|homepage|repository|bugs|funding|\$schema|main|module|browser|types|typings|bin)$/;

function isOutside({ key, value, section }: Entry, path: string): boolean {
  const isCertain = section.name === undefined ? section.hasVersions : holdsPackages(section);
  if (!isCertain && (section.name !== undefined || metadata.test(key))) return false;
  const local =
    /^(?:file|link|portal):(.+)/.exec(value)?.[1] ?? (isCertain && /^[./]|^~\//.test(value) && value);
  if (local) return leavesTree(path, local);
  const isFile = !isCertain && /\.\w+$/.test(value) && !value.includes("#");
  return remote.test(value) || (shorthand.test(value) && !isFile);
}

export function packageJsonHits(file: FileChange): Hit[] {
  if (!/(^|\/)package\.json$/i.test(file.path)) return [];
  const show = ({ key, value }: Entry) => `"${key}": ${JSON.stringify(value)}`;
  const hitsIn = (pieces: string[]) =>
    pieces.flatMap(entriesIn).flatMap((entry) => {
      if (runsOnInstall(entry)) return { does: "adds or changes an install script", excerpt: show(entry) };
      if (!isOutside(entry, file.path)) return [];
      return { does: "takes a dependency from outside the registry", excerpt: show(entry) };
    });
  const old = new Set(hitsIn(before(file)).map(({ excerpt }) => excerpt));
  return hitsIn(after(file)).filter(({ excerpt }) => !old.has(excerpt));
}
