import { and, eq } from "drizzle-orm";
import parseDiff from "parse-diff";
import type { Db } from "#db/connect.ts";
import { candidates, checkpoints } from "#db/schema.ts";

export type DiffLine = {
  kind: "hunk" | "add" | "del" | "normal";
  text: string;
  before?: number;
  after?: number;
};

export type FileDiff = ReturnType<typeof diffOf>[number];

export type PatchKind = "candidate" | "checkpoint";

const maxLines = 3000;

/** The case is part of the key, so that one case's address cannot fetch another's candidate. */
export async function readPatch(
  db: Db,
  caseId: number,
  id: number,
  kind: PatchKind = "candidate",
): Promise<Buffer | undefined> {
  const table = kind === "candidate" ? candidates : checkpoints;
  const [row] = await db
    .select({ patch: table.patch })
    .from(table)
    .where(and(eq(table.caseId, caseId), eq(table.id, id)));
  return row?.patch;
}

/** Every file is named, however long the patch. `omitted` counts the lines that did not fit. */
export function diffOf(patch: string) {
  let room = maxLines;
  return parseDiff(patch).map((file) => {
    const all = file.chunks.flatMap(linesOf);
    const lines = all.slice(0, room);
    room -= lines.length;
    return {
      path: (file.deleted ? file.from : file.to) ?? "",
      notes: notesOn(file),
      additions: file.additions,
      deletions: file.deletions,
      lines,
      omitted: all.length - lines.length,
    };
  });
}

function linesOf({ content, changes }: parseDiff.Chunk): DiffLine[] {
  const lines = changes.map((change): DiffLine => {
    const { type: kind, content: text } = change;
    if (text.startsWith("\\")) return { kind: "hunk", text };
    if (change.type === "normal") return { kind, text, before: change.ln1, after: change.ln2 };
    return change.type === "add" ? { kind, text, after: change.ln } : { kind, text, before: change.ln };
  });
  return [{ kind: "hunk", text: content }, ...lines];
}

const modeWords: Record<string, string> = {
  "100755": "executable",
  "120000": "symbolic link",
  "160000": "submodule",
};

function notesOn({ from, to, new: isNew, deleted, oldMode, newMode = "", chunks }: parseDiff.File): string[] {
  const modeChanged = !isNew && !deleted && oldMode !== undefined && oldMode !== newMode;
  return [
    isNew && "new",
    deleted && "deleted",
    !isNew && !deleted && from !== to && `renamed from ${from}`,
    modeChanged ? `mode ${oldMode} to ${newMode}` : modeWords[newMode],
    chunks.length === 0 && "binary, or no lines changed",
  ].filter((note) => typeof note === "string");
}
