/** What the model is shown. */
import { untrusted } from "#lib/models/untrusted.ts";
import { capped, channels, type Reading } from "./channels.ts";
import { before, type Diff, diffText } from "./diff.ts";
import type { Secrets } from "./secrets.ts";

/** The most that `untrusted` wraps without cutting. */
const blockLength = 30_000;
/** So that what straddles a cut is whole on one side of it. */
const overlap = 500;
const blocksPerPart = 4;

/** Longer than any key. A secret that a cap would halve is searched for this far beyond it. */
const margin = 10_000;

/** The evidence within its caps, without secrets. The rules have already searched the write's new text. */
export async function forModel(readings: Reading[], diff: Diff, secrets: Secrets): Promise<Reading[]> {
  const whole = readings.map((one) => (one.name === "patch" ? { ...one, text: diffText(diff) } : one));
  const searched = ({ name, text }: Reading) => text.slice(0, channels[name].cap + margin);
  for (const file of diff.files) await secrets.find(before(file).join("\n"), file.path);
  for (const one of whole) if (!channels[one.name].outgoing) await secrets.find(searched(one));
  return whole.map((one) => {
    const { cap } = channels[one.name];
    const text = secrets.redact(searched(one));
    const beyond = Math.max(0, searched(one).length - cap);
    return { ...capped(one, cap), text: text.slice(0, Math.max(0, text.length - beyond)) };
  });
}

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
