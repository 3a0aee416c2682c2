/** Reads the Test Anything Protocol, in its three dialects. */
import { Parser } from "tap-parser";
import { stringify } from "yaml";
import { z } from "zod";
import type { Reported } from "../results.ts";
import { cutShort } from "./reading.ts";
import type { Output } from "./runner.ts";

const point = z.object({
  ok: z.boolean(),
  name: z.string().catch(""),
  skip: z.unknown().optional(),
  todo: z.unknown().optional(),
  time: z.unknown().optional(),
  diag: z.record(z.string(), z.unknown()).nullish().catch(undefined),
});
type Point = z.infer<typeof point>;

/** A test: its own assertions and its subtests. `closing` is the line that ends it. */
export type Block = { name: string; points: Point[]; children: Block[]; closing?: Point; hasPlan: boolean };

export const looksLikeTap = (text: string) =>
  /^(TAP version \d+|1\.\.\d+)/m.test(text) && /^(not )?ok\b/m.test(text);

export function parseTap(text: string): Block {
  // The parser recurses once for every four spaces.
  return toBlock(Parser.parse(`${text.replace(/^ {200}.*/gm, "")}\n`));
}

function toBlock(events: unknown[][]): Block {
  const block: Block = { name: "", points: [], children: [], hasPlan: false };
  let unclosed: Block | undefined;
  for (const [type, data] of events) {
    if (type === "plan") block.hasPlan ||= z.object({ end: z.number().positive() }).safeParse(data).success;
    if (type === "comment") block.name ||= /^# Subtest: (.*)/.exec(String(data))?.[1] ?? "";
    if (type === "child" && Array.isArray(data)) {
      unclosed = toBlock(data);
      block.children.push(unclosed);
    }
    if (type !== "assert") continue;
    const result = point.parse(data);
    if (unclosed) Object.assign(unclosed, { closing: result, name: unclosed.name || result.name });
    // node:test writes a test that has no subtests as one line, with its time.
    else if (typeof result.time === "number")
      block.children.push({ name: result.name, points: [], children: [], closing: result, hasPlan: false });
    else block.points.push(result);
    unclosed = undefined;
  }
  return block;
}

const isSkipped = (result: Point | undefined) => Boolean(result?.skip || result?.todo);
const isFailure = (result: Point) => !result.ok && !isSkipped(result);

/** tap writes functions and symbols with tags of its own, and its parser makes them again. */
const asData = (_key: unknown, value: unknown) =>
  /^(function|symbol)$/.test(typeof value) ? String(value) : value;

function describe({ name, diag }: Point): string {
  const { source, at, ...details } = diag ?? {};
  return diag ? `${name}\n${stringify(details, asData, { lineWidth: 0 })}` : name;
}

function fromPoints(file: string, name: string[], points: Point[]): Reported {
  const failures = points.filter(isFailure);
  if (failures.length > 0)
    return { file, name, status: "failed", message: failures.map(describe).join("\n") };
  return { file, name, status: points.length > 0 && points.every(isSkipped) ? "skipped" : "passed" };
}

/** Subtests are tests. Assertions are not, since their names often hold the values that they saw. */
export function readSubtests(block: Block, file: string, output: Output, path: string[] = []): Reported[] {
  const skipped = block.points
    .filter(isSkipped)
    .map((result) => fromPoints(file, [...path, result.name], [result]));
  const nested = block.children.flatMap((child) => {
    const name = [...path, child.name];
    const inner = readSubtests(child, file, output, name);
    const hasInnerFailure = inner.some((test) => test.status === "failed");
    if (!child.closing) return hasInnerFailure ? inner : [...inner, cutShort(file, name, output)];
    const explained = hasInnerFailure || child.points.some(isFailure);
    const points = isSkipped(child.closing)
      ? [child.closing]
      : [...child.points, ...(explained ? [] : [child.closing])];
    return [...inner, fromPoints(file, name, points)];
  });
  return [...nested, ...skipped];
}

export function readAssertions(block: Block, file: string): Reported[] {
  return block.points.map((result) => fromPoints(file, [result.name], [result]));
}

export function readTopLevel(block: Block, file: string): Reported[] {
  const points = block.points.filter((result) => !isSkipped(result));
  return points.length > 0 ? [fromPoints(file, ["(top level)"], points)] : [];
}

/** tape's dialect: a comment opens each test, and subtests are not indented. */
export function readCommented(text: string, file: string, output: Output): Reported[] {
  const [body = "", summary] = text.split(/^1\.\.\d+\n# tests \d+$/m);
  const tests = body
    .split(/^# /m)
    .slice(1)
    .map((section): Reported => {
      const [, directive, name = ""] = /^(?:(SKIP|TODO) )?(.*)/.exec(section) ?? [];
      if (directive) return { file, name: [name], status: "skipped" };
      // The parser takes a first assertion with any number, so a section can be read by itself.
      return fromPoints(file, [name], parseTap(section.slice(section.indexOf("\n") + 1)).points);
    });
  const open = summary === undefined ? tests.pop() : undefined;
  if (!open) return tests;
  const failure = cutShort(file, open.name, output);
  return [...tests, { ...failure, message: [open.message, failure.message].join("\n") }];
}
