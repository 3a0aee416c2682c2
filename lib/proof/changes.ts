import type { File, Inspection } from "./inspect.ts";

export type Change = {
  path: string;
  /** Missing for a file that the change adds. */
  before: File | undefined;
  /** Missing for a file that the change deletes. */
  after: File | undefined;
  /** Lines that are new to the file. A line that only moved is not. */
  added: string[];
  /** Whether the file lost or rewrote a line, as far as can be told. */
  losesLines: boolean;
};

export function changesOf({ base, head }: Inspection): Change[] {
  const paths = [...new Set([...base.files.keys(), ...head.files.keys()])].sort();
  return paths.flatMap((path) => {
    const [before, after] = [base.files.get(path), head.files.get(path)];
    if (before?.hash === after?.hash && before?.mode === after?.mode) return [];
    const losesLines =
      before !== undefined && (before.text === undefined || onlyIn(before, after).length > 0);
    return [{ path, before, after, added: onlyIn(after, before), losesLines }];
  });
}

function onlyIn(file: File | undefined, other: File | undefined): string[] {
  const linesOf = (text = "") => text.split("\n").flatMap((line) => line.trim() || []);
  const unmatched = Map.groupBy(linesOf(other?.text), (line) => line);
  return linesOf(file?.text).filter((line) => !unmatched.get(line)?.pop());
}
