/** The fixes that an evaluation is made of, from a list or from the history. */
import { execa } from "execa";
import { z } from "zod";
import { parseRecords, readText } from "#lib/config/records.ts";
import { isTestPath } from "#lib/proof/test-paths.ts";
import type { FiledIssue } from "#lib/triage/issue-file.ts";

export type PastFix = {
  commit: string;
  title: string;
  body: string;
  /** A commit message was written after the fix, and often gives it away. */
  reportFrom: "list" | "issue" | "commit message";
  env?: Record<string, string> | undefined;
};

const listed = z.object({
  commit: z.string().trim().min(1),
  title: z.string().min(1),
  body: z.string().nullish(),
  env: z.record(z.string(), z.string()).optional(),
});

/** Each `commit` is still as it was typed. */
export async function readPastFixes(path: string): Promise<PastFix[]> {
  const fixes = parseRecords(path, await readText(path), listed);
  return fixes.map((fix) => ({ ...fix, body: fix.body ?? "", reportFrom: "list" }));
}

const deepest = 5000;
const saysFix = /\b(fix(e[sd])?|(bug|hot)fix|bug|regression)\b/i;
const isProse = (path: string) => /\.(md|rst|txt)$/i.test(path);

/**
 * The newest commits of the main line that change both tests and source. With `issues`, those that name
 * one of them; without, those that call themselves fixes.
 */
export async function findPastFixes(gitDir: string, head: string, most: number, issues?: FiledIssue[]) {
  const { stdout } = await execa("git", [
    ...["--git-dir", gitDir, "log", "--first-parent", "--diff-merges=first-parent", "--min-parents=1"],
    ...[
      `--max-count=${deepest}`,
      "--no-show-signature",
      "--name-only",
      "-z",
      "--format=%x00%x00%H%x00%B",
      head,
    ],
  ]);
  const byNumber = new Map(issues?.map((issue) => [issue.number, issue]));

  return stdout
    .split(/\0{2,}(?=[0-9a-f]{40}\0)/)
    .flatMap((entry): PastFix[] => {
      const [commit = "", message = "", ...names] = entry.split("\0");
      const paths = names.map((name) => name.trim()).filter((path) => path && !isProse(path));
      if (!paths.some(isTestPath) || paths.every(isTestPath)) return [];
      if (!issues)
        return saysFix.test(message) ? [{ commit, ...reportIn(message), reportFrom: "commit message" }] : [];
      const numbers = [...message.matchAll(/(?:(?<![\w/])#|\bGH-|\/issues\/)(\d+)/gi)].map(([, number]) =>
        Number(number),
      );
      const issue = numbers.map((number) => byNumber.get(number)).find(Boolean);
      return issue ? [{ commit, title: issue.title, body: issue.body, reportFrom: "issue" }] : [];
    })
    .slice(0, most);
}

function reportIn(message: string) {
  const [title = "", ...rest] = message
    .replace(/^Merge pull request .*\n+(?=.)/, "")
    .trim()
    .split("\n");
  return { title, body: rest.join("\n").trim() };
}
