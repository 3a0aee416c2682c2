/** A long list of issues in a file, where one bad record must not cost the rest. */
import { z } from "zod";
import { parseRecords, readText } from "#lib/config/records.ts";
import type { LabelledIssue } from "./issue.ts";
import { issueSchema } from "./issue-file.ts";

export type IssueList = { issues: LabelledIssue[]; problems: string[] };

type Entry = { place: string; value: unknown };

// Times only put issues in order here, so a tracker's export may leave the zone out.
const withZone = (time: unknown) =>
  typeof time === "string"
    ? time
        .trim()
        .replace(/^(\d{4}-\d\d-\d\d)$/, "$1T00:00")
        .replace(/[T ]\d\d:\d\d[:.\d]*$/, "$&Z")
    : time;

const schema = issueSchema.extend({
  number: z.preprocess(
    (value) => (typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value),
    z.int32().positive(),
  ),
  createdAt: z.preprocess((time) => withZone(time) || undefined, issueSchema.shape.createdAt),
});

/** An array or JSON Lines. Each problem names a record that was left out. `-` is standard input. */
export async function readIssueList(path: string): Promise<IssueList> {
  const issues = new Map<number, LabelledIssue>();
  const problems: string[] = [];
  for (const { place, value } of entriesIn(path, await readText(path))) {
    const { data, error } = schema.safeParse(value);
    const [fault] = error?.issues ?? [];
    if (value === undefined) problems.push(`${place} is not valid JSON`);
    else if (!data) problems.push([place, fault?.path.join("."), fault?.message].filter(Boolean).join(": "));
    else if (issues.has(data.number)) problems.push(`${place} repeats issue ${data.number}`);
    else issues.set(data.number, data);
  }
  if (issues.size === 0 && problems.length > 0) {
    throw new Error(`${problems[0]}. The file holds no usable issue. Make it with: ${listCommand}`);
  }
  return { issues: [...issues.values()], problems };
}

const listCommand = "gh issue list --json number,title,body,labels,createdAt";

function entriesIn(path: string, text: string): Entry[] {
  const whole = parsed(text);
  if (whole !== undefined) return itemsOf(path, whole);
  // One value that is spread over many lines cannot be read in part. This throws, with the parser's position.
  if (/^\s*[[{]\s*\n/.test(text)) parseRecords(path, text, z.unknown());
  return text
    .split(/\r\n?|\n/)
    .flatMap((line, at) => (line.trim() ? itemsOf(`${path}, line ${at + 1}`, parsed(line.trim())) : []));
}

const itemsOf = (place: string, value: unknown): Entry[] =>
  Array.isArray(value)
    ? value.map((item, at) => ({ place: `${place}, item ${at + 1}`, value: item }))
    : [{ place, value }];

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
