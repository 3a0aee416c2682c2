/** What the readers of reports share. */
import { z } from "zod";
import { crash, type Reported } from "../results.ts";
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
  const failed = { file, name, status: "failed" } as const;
  return timedOut
    ? { ...failed, message: "The test did not finish within the time limit.", hasHung: true }
    : {
        ...failed,
        message: `The process ended during this test, with exit code ${code}.\n${log.slice(-1800)}`,
      };
}

const eventLine = z.object({
  event: z.enum(["started", "passed", "failed", "skipped"]),
  file: z.string(),
  name: z.array(z.coerce.string()),
  isTest: z.boolean(),
  message: z.string(),
});

/** Reads the line that a helper of Docket's writes as each test starts, and as it ends. */
export function readEvents(output: Output): Reported[] {
  const lines = parseJsonLines(output.report, eventLine);
  const tests = lines.flatMap(({ event, file, name, isTest, message }): Reported[] => {
    if (event === "started") return [];
    if (!isTest) return [crash(file && output.locate(file), `${name.join(" > ")}\n${message}`)];
    return [{ file: file && output.locate(file), name, status: event, message: message.trim() || undefined }];
  });
  const last = lines.at(-1);
  return last?.event === "started"
    ? [...tests, cutShort(last.file && output.locate(last.file), last.name, output)]
    : tests;
}
