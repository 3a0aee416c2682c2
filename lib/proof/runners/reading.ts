/** What the readers of reports share. */
import type { z } from "zod";
import type { Reported } from "../results.ts";
import type { Output } from "./runner.ts";

export function parseJson<Shape>(text: string, shape: z.ZodType<Shape>): Shape | undefined {
  try {
    return shape.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

/** Lines of another shape are skipped: a process that dies can leave half of one. */
export function parseJsonLines<Shape>(text: string, shape: z.ZodType<Shape>): Shape[] {
  return (text.match(/(?<![^\n])\{"[^\n]*/g) ?? []).flatMap((line) => parseJson(line, shape) ?? []);
}

/** The failure of the test that was running when the process ended. */
export function cutShort(file: string, name: string[], { timedOut, code, log }: Output): Reported {
  const message = timedOut
    ? "The test did not finish within the time limit."
    : `The process ended during this test, with exit code ${code}.\n${log.slice(-1800)}`;
  return { file, name, status: "failed", message };
}
