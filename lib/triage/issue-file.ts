/** Issues in a file: Markdown, or what `gh issue list --json` and `gh issue view --json` print. */
import { z } from "zod";
import { isJson, parseRecords, readText } from "#lib/config/records.ts";

export type FiledIssue = {
  /** Markdown has none. */
  number?: number | undefined;
  title: string;
  body: string;
  author: string;
  labels: string[];
  /** In UTC, so that it sorts as text. */
  createdAt?: string | undefined;
};

const someone = "the reporter";

const isInstant = (text: string) =>
  /^\d{4}-\d\d-\d\d[T ].*(Z|[+-]\d\d:?\d\d)$/.test(text) && !Number.isNaN(Date.parse(text));

export const issueSchema = z.object({
  number: z.int32().positive().optional(),
  title: z.string(),
  body: z
    .string()
    .nullish()
    .transform((body) => body ?? ""),
  author: z
    .union([z.string(), z.object({ login: z.string() }).transform(({ login }) => login)])
    .nullish()
    .transform((login) => login || someone),
  labels: z
    .array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)]))
    .nullish()
    .transform((labels) => labels ?? []),
  createdAt: z
    .string()
    .refine(isInstant, "expected a time with its zone, such as 2024-03-05T10:00:00Z")
    .transform((time) => new Date(time).toISOString())
    .optional(),
}) satisfies z.ZodType<FiledIssue>;

/** Every issue in the file, in its order. `-` is standard input. */
export async function readIssues(path: string): Promise<FiledIssue[]> {
  const text = await readText(path);
  return isJson(path, text) ? parseRecords(path, text, issueSchema) : fromMarkdown(text);
}

/** The file's only issue, or the one with that number. */
export async function readIssue(path: string, number?: number): Promise<FiledIssue> {
  const issues = await readIssues(path);
  const [first] = issues;
  if (!first) throw new Error(`${path} holds no issue.`);
  if (issues.length === 1 && (number === undefined || first.number === undefined)) return first;

  const named = issues.find((issue) => number !== undefined && issue.number === number);
  if (named) return named;
  const numbers = issues.flatMap((issue) => issue.number ?? []);
  const listed = `${numbers.slice(0, 10).join(", ")}${numbers.length > 10 ? ", …" : ""}`;
  const problem = number === undefined ? `holds ${issues.length} issues` : `has no issue ${number}`;
  const advice = listed ? `Choose one with --number: ${listed}` : "Ask gh for the `number` field too.";
  throw new Error(`${path} ${problem}. ${advice}`);
}

/** The first line is the title. */
function fromMarkdown(text: string): FiledIssue[] {
  const [heading = "", ...rest] = text.trim().split(/\r\n?|\n/);
  const body = rest.join("\n").replace(/^(=+|-+)[ \t]*(\n|$)/, "");
  const title = heading.replace(/^#+\s+/, "").trim();
  return title ? [{ title, body: body.replace(/^\s*\n/, ""), author: someone, labels: [] }] : [];
}
