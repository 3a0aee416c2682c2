/** The tools that touch the work tree. They run inside its sandbox, as the tree can hold symlinks. */
import { stripVTControlCharacters } from "node:util";
import type { Command, Finished, Sandbox } from "#lib/sandbox/sandbox.ts";
import type { ToolInput } from "./tools.ts";

const maxOutputBytes = 24_000;
const maxEditedBytes = 4 * 1024 * 1024;
const quick = { timeoutMs: 30_000, maxOutputBytes };

function outputOf({ stdout, stderr, truncated }: Finished): string {
  const text = stripVTControlCharacters(`${stdout}${stderr}`).trimEnd();
  return truncated ? `${text}\n[The middle of the output was dropped.]` : text;
}

export async function read(sandbox: Sandbox, { path, from = 1, lines = 400 }: ToolInput<"read">) {
  const script = `awk -v from="$2" -v to="$3" 'NR >= from && NR <= to { print NR "\\t" $0 }
    END { if (NR > to) print "[The file has " NR " lines.]" }' < "$1"`;
  const args = [path, String(from), String(from + lines - 1)];
  return outputOf(await sandbox.run({ ...quick, script, args })) || "[Nothing there.]";
}

export async function search(sandbox: Sandbox, { pattern, path = "." }: ToolInput<"search">) {
  const script = `git grep --untracked -nIE -e "$1" -- "$2" | cut -c1-300 | awk 'NR <= 200; END { if (NR > 200) print "[" NR " matches in all.]" }'`;
  return outputOf(await sandbox.run({ ...quick, script, args: [pattern, path] })) || "[No matches.]";
}

export function write(sandbox: Sandbox, { path, content }: ToolInput<"write">): Promise<string> {
  return writeBytes(sandbox, path, Buffer.from(content));
}

export async function edit(sandbox: Sandbox, input: ToolInput<"edit">): Promise<string> {
  const file = await sandbox.run({
    ...quick,
    script: 'cat < "$1"',
    args: [input.path],
    maxOutputBytes: maxEditedBytes,
  });
  if (file.code !== 0) return outputOf(file);
  if (file.truncated) return "The file is too large to edit. Use bash.";

  // The work is done on bytes, so that the rest of the file keeps its encoding and line ends.
  const needsCrlf = file.stdout.includes("\r\n") && !/(?<!\r)\n/.test(file.stdout.toString("latin1"));
  const asInFile = (text: string) => Buffer.from(needsCrlf ? text.replace(/\r?\n/g, "\r\n") : text);
  const old = asInFile(input.old);
  const start = file.stdout.indexOf(old);
  if (start === -1) return "That text is not in the file. Read the file and copy the text exactly.";
  if (file.stdout.includes(old, start + 1))
    return "That text occurs more than once. Include more of its lines.";
  const parts = [
    file.stdout.subarray(0, start),
    asInFile(input.new),
    file.stdout.subarray(start + old.length),
  ];
  return writeBytes(sandbox, input.path, Buffer.concat(parts));
}

async function writeBytes(sandbox: Sandbox, path: string, stdin: Buffer): Promise<string> {
  const script = 'mkdir -p -- "$(dirname -- "$1")" && cat > "$1"';
  const written = await sandbox.run({ ...quick, script, args: [path], stdin });
  return written.code === 0 ? `Saved ${path}.` : outputOf(written);
}

export function bashCommand({ command, timeoutSeconds = 120 }: ToolInput<"bash">): Command {
  return { script: 'bash -c "$1" 2>&1', args: [command], timeoutMs: timeoutSeconds * 1000, maxOutputBytes };
}

export function bashResult(finished: Finished): string {
  const end = finished.timedOut ? "[It ran out of time and was killed.]" : `[Exit code ${finished.code}]`;
  return `${outputOf(finished)}\n${end}`.trimStart();
}
