/**
 * Reads a diff for the rules. Parsers made for display skip what they do not understand, leave quoted
 * paths encoded and ignore binary hunks; here each of those would be a way past the screen.
 */
import { openBinary } from "./binary.ts";

export type Line = { sign: "+" | "-" | " "; text: string };
type Hunk = { start: number; lines: Line[] };

export type FileChange = {
  path: string;
  /** Every name that the headers give, before and after. */
  names: string[];
  headers: string[];
  hunks: Hunk[];
  /** For a file that is not text: its new bytes, if the diff holds them. */
  binary?: { content?: string };
};

export type Diff = {
  files: FileChange[];
  /** Lines that belong to no file, such as a commit message. */
  prose: string[];
  faults: string[];
};

const maxInflatedBytes = 20_000_000;
const hunkHeading = /^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const header = /^(index|(old|new|new file|deleted file) mode|(dis)?similarity|(rename|copy) \w+|---|\+\+\+) /;

export function readDiff(patch: string): Diff {
  const rows = patch.replace(/^\uFEFF|\r?\n$/g, "").split(/\r?\n/);
  const diff: Diff = { files: [], prose: [], faults: [] };
  let room = maxInflatedBytes;
  let at = 0;
  // Spaces that an editor left after a name would hide a file from its rules.
  const next = () => rows[at++]?.trimEnd() ?? "";

  function readHunk(file: FileChange, [, before = "1", start, after = "1"]: RegExpExecArray) {
    const left = { before: Number(before), after: Number(after) };
    const lines: Line[] = [];
    for (; at < rows.length && (left.before > 0 || left.after > 0); at++) {
      // Editors strip the lone space of an empty context line, and git accepts that.
      const row = rows[at] || " ";
      const sign = row.charAt(0);
      if (sign === "\\") continue;
      if (sign !== "+" && sign !== "-" && sign !== " ") break;
      if (sign !== "+") left.before--;
      if (sign !== "-") left.after--;
      lines.push({ sign, text: row.slice(1) });
    }
    if (left.before || left.after) diff.faults.push(`a hunk of ${file.path} is cut short`);
    file.hunks.push({ start: Number(start), lines });
  }

  function readBinary(file: FileChange) {
    const block = () => {
      const taken: string[] = [];
      for (let row = next(); row; row = next()) taken.push(row);
      return taken;
    };
    const opened = openBinary(block(), room);
    if (/^(literal|delta) \d/.test(rows[at] ?? "")) block();
    room = opened ? room - opened.content.length : 0;
    if (!opened?.isText) file.binary = { content: opened?.content };
    else if (opened.content) file.hunks.push({ start: 1, lines: opened.content.split(/\r?\n/).map(added) });
  }

  while (at < rows.length) {
    const row = next();
    const isPlainStart = row.startsWith("--- ") && rows[at]?.startsWith("+++ ");
    if (row.startsWith("diff --git ") || isPlainStart) {
      const headers = [row];
      while (!headers.at(-1)?.startsWith("+++ ") && header.test(rows[at] ?? "")) headers.push(next());
      const names = headers.flatMap(namesIn);
      if (names.length === 0) diff.faults.push(`line ${at} names no file`);
      diff.files.push({ path: names.at(-1) ?? "", names: [...new Set(names)], headers, hunks: [] });
      continue;
    }
    const file = diff.files.at(-1);
    const heading = hunkHeading.exec(row);
    if (file && heading) readHunk(file, heading);
    else if (file && row === "GIT binary patch") readBinary(file);
    else if (file && /^Binary files .* differ$/.test(row)) file.binary = {};
    else if (!/^\\ No newline at end of file$/.test(row)) diff.prose.push(row);
    if (file ? /^(\+|@@)/.test(row) && !heading : heading) diff.faults.push(`line ${at} belongs to no hunk`);
  }
  if (diff.files.length === 0 && patch.trim()) diff.faults = ["it is not a unified diff"];
  return diff;
}

const added = (text: string): Line => ({ sign: "+", text });

function namesIn(row: string): string[] {
  const moved = /^(?:rename|copy) \w+ (.+)/s.exec(row)?.[1];
  if (moved) return [unquote(moved)];
  const both = /^diff --git (.+)/s.exec(row)?.[1];
  const one = /^(?:---|\+\+\+) ([^\t]+)/.exec(row)?.[1];
  return (
    (both ? halves(both) : [one ?? "/dev/null"])
      .filter((name) => name !== "/dev/null")
      .map(unquote)
      // `git apply` drops the first folder whatever its name, but the diff may have no prefixes at all.
      .flatMap((name) =>
        /^[abciow]\//.test(name) ? name.slice(2) : [name.slice(name.indexOf("/") + 1), name],
      )
  );
}

/** Names may hold spaces. Where the two differ, later headers give them one by one. */
function halves(both: string): string[] {
  const middle = (both.length - 1) / 2;
  const [first, second] = [both.slice(0, middle), both.slice(middle + 1)];
  return both[middle] === " " && first.slice(2) === second.slice(2) ? [first, second] : [];
}

const escapes: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

function unquote(name: string): string {
  if (!/^".*"$/s.test(name)) return name;
  const bytes = Buffer.from(name.slice(1, -1))
    .toString("latin1")
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (escapes[code] ?? code),
    );
  return Buffer.from(bytes, "latin1").toString();
}

const textWithout = (lines: Line[], signs: string) =>
  lines.flatMap(({ sign, text }) => (signs.includes(sign) ? [] : [text])).join("\n");

/** What each hunk shows of the file as it was, as it will be, and of its new lines alone. */
export const before = ({ hunks }: FileChange) => hunks.map(({ lines }) => textWithout(lines, "+"));
export const after = ({ hunks }: FileChange) => hunks.map(({ lines }) => textWithout(lines, "-"));
export const additions = ({ hunks }: FileChange) => hunks.map(({ lines }) => textWithout(lines, "- "));

export const hasHeader = (file: FileChange, pattern: RegExp) => file.headers.some((row) => pattern.test(row));

/** The diff again, with binary hunks opened or named. */
export function diffText({ files, prose }: Diff): string {
  const rows = files.flatMap(({ headers, hunks, binary }) => [
    ...headers,
    ...(binary ? ["Binary content, not shown"] : []),
    ...hunks.flatMap(({ start, lines }) => [
      `@@ line ${start} @@`,
      ...lines.map((one) => one.sign + one.text),
    ]),
  ]);
  return [...prose, ...rows].join("\n");
}
