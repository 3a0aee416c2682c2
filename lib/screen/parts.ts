import { untrusted } from "#lib/models/untrusted.ts";
import { channels, type Reading } from "./channels.ts";

/** The most that `untrusted` wraps without cutting. */
const blockLength = 30_000;
/** So that what straddles a cut is whole on one side of it. */
const overlap = 500;
const blocksPerPart = 4;

function blocksOf({ name, text, unread }: Reading): string[] {
  const { title, trusted } = channels[name];
  const count = Math.max(1, Math.ceil((text.length - overlap) / (blockLength - overlap)));
  return Array.from({ length: count }, (_, index) => {
    const start = index * (blockLength - overlap);
    const file = name === "patch" && index > 0 ? fileAt(text, start) : "";
    const notes = [
      trusted ? "recorded by Docket" : "untrusted",
      count > 1 && `piece ${index + 1} of ${count}`,
      unread !== undefined && "could not be read in full",
    ];
    return [
      `## Channel \`${name}\`: ${title} (${notes.filter(Boolean).join("; ")})`,
      ...(file ? ["This piece begins inside:", untrusted(file)] : []),
      untrusted(text.slice(start, start + blockLength).toWellFormed()),
    ].join("\n");
  });
}

function fileAt(patch: string, place: number): string {
  const start = patch.lastIndexOf("diff --git ", place);
  return start < 0 ? "" : patch.slice(start, start + 300).replace(/\n.*/s, "");
}

/** One prompt for each part of the write. Each has the whole background, which the write is judged against. */
export function promptsFor(readings: Reading[]): string[] {
  const background = readings.filter(({ name }) => !channels[name].outgoing).flatMap(blocksOf);
  const outgoing = readings.filter(({ name }) => channels[name].outgoing).flatMap(blocksOf);
  return Array.from({ length: Math.max(1, Math.ceil(outgoing.length / blocksPerPart)) }, (_, part) =>
    [...background, ...outgoing.slice(part * blocksPerPart, (part + 1) * blocksPerPart)].join("\n\n"),
  );
}
