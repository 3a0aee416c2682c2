/**
 * Each limited input at its usual size, at ten times that, near its limit and far past it. Every measurement
 * is a process of its own under a cap on memory and time, and counts CPU time, which other load barely moves.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { execaNode } from "execa";
import { messageOf } from "#lib/config/log.ts";
import { median, report } from "./compare.ts";
import { jobs } from "./limited-jobs.ts";

type Measured = { ms: number; mebibytes: number; outcome?: string };

const caps = { nodeOptions: ["--max-old-space-size=1024", "--expose-gc"], timeout: 120_000 };

const cpuMs = () => Object.values(process.cpuUsage()).reduce((sum, micros) => sum + micros) / 1000;
const memory = (field: string) =>
  Number(readFileSync("/proc/self/status", "utf8").match(`${field}:\\s*(\\d+)`)?.[1]) / 1024;

async function measure(name: string, size: number): Promise<Measured> {
  const job = jobs[name];
  if (!job) throw new Error(`There is no job ${name}.`);
  const warmUp = job.prepare(job.sizes[0]);
  for (let round = 0; round < 5; round++) await warmUp();
  const work = job.prepare(size);
  globalThis.gc?.();
  // This resets the kernel's record of the peak, which making the input has raised.
  writeFileSync("/proc/self/clear_refs", "5");
  const before = memory("VmRSS");
  const runs: Measured[] = [];
  do {
    const began = cpuMs();
    const outcome = await Promise.try(work).catch(messageOf);
    runs.push({ ms: cpuMs() - began, mebibytes: memory("VmHWM") - before, outcome });
  } while (runs.length < 5 && size <= 10 * job.sizes[0]);
  return { mebibytes: 0, ...runs[0], ms: median(runs.map(({ ms }) => ms)) };
}

async function cell(name: string, size: number): Promise<string> {
  const { stdout } = await execaNode(import.meta.filename, [name, `${size}`], caps);
  const { ms, mebibytes, outcome }: Measured = JSON.parse(stdout);
  const cost = `${Number(ms.toPrecision(2))} ms, ${Math.round(mebibytes)} MiB`;
  return `${size.toLocaleString("en")}: ${cost}${outcome ? ` (${outcome})` : ""}`;
}

const [name, size] = process.argv.slice(2);
if (name) console.log(JSON.stringify(await measure(name, Number(size))));
else {
  const rows = [];
  for (const [name, { unit, sizes }] of Object.entries(jobs)) {
    const [usual, ...larger] = sizes;
    const row = [`${name}, in ${unit}`];
    for (const size of [usual, 10 * usual, ...larger]) row.push(await cell(name, size));
    rows.push(row);
  }
  report(["Input", "Usual", "Ten times", "Near the limit", "Past it"], rows);
}
