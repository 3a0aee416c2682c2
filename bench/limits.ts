/**
 * Each limited input at its usual size, at ten times that, near its limit and far past it. Every measurement
 * is a process of its own under a cap on memory and time, and counts CPU time, which other load barely moves.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { execaNode } from "execa";
import { messageOf } from "#lib/config/log.ts";
import { inTurns, report } from "./compare.ts";
import { type Job, jobs } from "./limited-jobs.ts";

type Work = ReturnType<Job["prepare"]>;
type Once = { ms: number; mebibytes: number; outcome?: string };
type Growth = { usual: number; tenTimes: number };

const caps = { nodeOptions: ["--max-old-space-size=1024", "--expose-gc"], timeout: 120_000 };
const sampleMs = 400;

const cpuMs = () => Object.values(process.cpuUsage()).reduce((sum, micros) => sum + micros) / 1000;
const memory = (field: string) =>
  Number(readFileSync("/proc/self/status", "utf8").match(`${field}:\\s*(\\d+)`)?.[1]) / 1024;

/** One small run would leave its garbage for another to collect, and so look cheaper than it is. */
const meanMs = (work: Work) => async () => {
  globalThis.gc?.();
  const began = cpuMs();
  let runs = 0;
  for (; runs < 3 || cpuMs() - began < sampleMs; runs++) await work();
  return (cpuMs() - began) / runs;
};

async function growth({ prepare, sizes: [size] }: Job): Promise<Growth> {
  const sides = { usual: meanMs(prepare(size)), tenTimes: meanMs(prepare(10 * size)) };
  await inTurns(1, sides);
  return inTurns(3, sides);
}

async function once({ prepare, sizes }: Job, size: number): Promise<Once> {
  const warmUp = prepare(sizes[0]);
  for (let round = 0; round < 5; round++) await warmUp();
  const work = prepare(size);
  globalThis.gc?.();
  // This resets the kernel's record of the peak, which making the input has raised.
  writeFileSync("/proc/self/clear_refs", "5");
  const [before, began] = [memory("VmRSS"), cpuMs()];
  const outcome = await Promise.try(work).catch(messageOf);
  return { ms: cpuMs() - began, mebibytes: memory("VmHWM") - before, outcome };
}

const inProcess = async (...args: string[]) =>
  JSON.parse((await execaNode(import.meta.filename, args, caps)).stdout);
const cost = (size: number, ms: number) => `${size.toLocaleString("en")}: ${Number(ms.toPrecision(2))} ms`;

async function rowOf(name: string, { unit, sizes: [size, ...larger] }: Job): Promise<string[]> {
  const { usual, tenTimes }: Growth = await inProcess(name);
  const row = [`${name}, in ${unit}`, cost(size, usual), `${(tenTimes / usual).toFixed(1)}×`];
  for (const each of [10 * size, ...larger]) {
    const { ms, mebibytes, outcome }: Once = await inProcess(name, `${each}`);
    const time = cost(each, each === 10 * size ? tenTimes : ms);
    row.push(`${time}, ${Math.round(mebibytes)} MiB${outcome ? ` (${outcome})` : ""}`);
  }
  return row;
}

const [name, size] = process.argv.slice(2);
if (name) {
  const job = jobs[name];
  if (!job) throw new Error(`There is no job ${name}.`);
  console.log(JSON.stringify(await (size ? once(job, Number(size)) : growth(job))));
} else {
  const rows = [];
  for (const [name, job] of Object.entries(jobs)) rows.push(await rowOf(name, job));
  report(["Input", "Usual", "Time at ten times the size", "Ten times", "Near the limit", "Past it"], rows);
}
