/** What the benchmarks share. Each measures Docket and its baseline in turns, within one run. */
import { mkdtemp } from "node:fs/promises";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { remove } from "#lib/sandbox/files.ts";

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((one, other) => one - other);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

/** The median of what each side reports. Taking turns spreads the machine's other load over all of them. */
export async function inTurns<Side extends string>(
  rounds: number,
  sides: Record<Side, () => Promise<number>>,
) {
  const names = Object.keys(sides) as Side[];
  const results = new Map(names.map((name) => [name, [] as number[]]));
  for (let round = 0; round < rounds; round++) {
    for (const name of names) results.get(name)?.push(await sides[name]());
  }
  return Object.fromEntries([...results].map(([name, values]) => [name, median(values)])) as Record<
    Side,
    number
  >;
}

export const duration = (ms: number) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);
export const ratio = (baselineMs: number, ms: number) => `${(baselineMs / ms).toFixed(1)}×`;

/** Prints a Markdown table, and the machine that it was measured on. */
export function report(heading: string[], rows: string[][]): void {
  for (const row of [heading, heading.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
  const load = loadavg()[1]?.toFixed(1);
  console.log(`\n${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, load average ${load}`);
}

export async function inScratch(work: (folder: string) => Promise<void>): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "docket-bench-"));
  try {
    await work(folder);
  } finally {
    await remove(folder);
  }
}

export function usage(line: string): never {
  console.error(`Usage: ${line}`);
  process.exit(2);
}
