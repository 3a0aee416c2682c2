/** Test results, in the one shape that every runner's report is read into. */
import { gunzipSync, gzipSync } from "node:zlib";
import { printable } from "#lib/config/printable.ts";

export type Status = "passed" | "failed" | "skipped";

export type Reported = {
  /** Relative to the repository's root. Empty where the runner does not say. */
  file: string;
  /** The enclosing tests' names, then its own. */
  name: string[];
  status: Status;
  message?: string | undefined;
  /** A failure that is no test of the project's. It has passed when a later run lacks it. */
  unnamed?: "crash" | "hang" | "diagnostic";
  /** Set if Docket ended the run during this test. */
  hasHung?: true;
};

export type Test = Reported & {
  suite: number;
  /** Which occurrence of its name this is, from 1. */
  occurrence: number;
};

export type Run = {
  tests: Test[];
  command: string;
  ms: number;
  logTail: string;
  /** Of the changed test files as they were run, after the build. */
  digest?: string | undefined;
  /** The dependencies that the install had to leave out. */
  lacks?: string[];
  /** The suites whose files all ran to their end in one process, where each could have had its own. */
  joined?: number[];
  /** Set when the tree did not get as far as its tests' results. */
  failedAt?: "install" | "build" | "services" | "reports";
};

export function crash(file: string, message: string): Reported {
  return { file, name: ["(outside any test)"], status: "failed", message, unnamed: "crash" };
}

export function hang(file: string): Reported {
  const message = "The tests did not finish within the time limit.";
  return { file, name: ["(time limit)"], status: "failed", message, unnamed: "hang", hasHung: true };
}

const maxMessage = 2000;

export function identify(suite: number, reported: Reported[]): Test[] {
  const seen = new Map<string, number>();
  return reported.map((test) => {
    const name = test.name.map((part) => printable(part));
    const key = JSON.stringify([test.file, name]);
    const occurrence = (seen.get(key) ?? 0) + 1;
    seen.set(key, occurrence);
    const message = test.message && printable(test.message.trim().slice(0, maxMessage));
    return { ...test, name, message, suite, occurrence };
  });
}

export const fileOf = (test: Test) => `${test.suite}:${test.file}`;
export const idOf = (test: Test) => JSON.stringify([fileOf(test), test.name, test.occurrence]);

export function titleOf({ file, name, occurrence }: Test): string {
  const title = [printable(file), ...name].filter(Boolean).join(" > ");
  return occurrence > 1 ? `${title} (${occurrence})` : title;
}

export const withStatus = (run: Run, status: Status) => run.tests.filter((test) => test.status === status);

/** `stops` and `passes` hold at most one test of each file. */
type Index = Record<"byId" | "byFile", Map<string, Test[]>> & Record<"stops" | "passes", Test[]>;

const indexes = new WeakMap<Run, Index>();

function makeIndex({ tests }: Run): Index {
  const byFile = Map.groupBy(tests, fileOf);
  const firsts = (is: (test: Test) => boolean) => [...byFile.values()].flatMap((own) => own.find(is) ?? []);
  return {
    byId: Map.groupBy(tests, idOf),
    byFile,
    stops: firsts(({ unnamed }) => unnamed === "crash" || unnamed === "hang"),
    passes: firsts(({ status }) => status === "passed"),
  };
}

function indexOf(run: Run): Index {
  const index = indexes.get(run) ?? makeIndex(run);
  indexes.set(run, index);
  return index;
}

/** The same test in another run. */
export const inRun = (run: Run, test: Test) => indexOf(run).byId.get(idOf(test))?.[0];
export const inSameFile = (run: Run, test: Test) => indexOf(run).byFile.get(fileOf(test)) ?? [];

export const failedIn = (run: Run, test: Test) => inRun(run, test)?.status === "failed";

export function passedIn(run: Run, test: Test): boolean {
  if (!test.unnamed) return inRun(run, test)?.status === "passed";
  const isBeside = (other: Test) =>
    other.suite === test.suite && (!test.file || !other.file || other.file === test.file);
  const { stops, passes } = indexOf(run);
  return !inRun(run, test) && !stops.some(isBeside) && passes.some(isBeside);
}

/** A suite's names repeat so much that this keeps a proof's state to a few bytes a test. */
export const pack = (run: Run) => gzipSync(JSON.stringify(run)).toString("base64");
export const unpack = (packed: string): Run =>
  JSON.parse(gunzipSync(Buffer.from(packed, "base64")).toString());

const timeOut =
  /^(\w*Error: )?(thrown: ")?(Timeout of \d+ms exceeded|Exceeded timeout of|Timeout - Async|(The )?(test|hook) timed out|timeout!)/i;

/** Whether a test was stopped at a time limit, as it may be on a busy machine. */
export const hasTimedOut = (test: Test) => test.hasHung || timeOut.test(test.message ?? "");

/** A file that has as many tests as before has only renamed some, as it does if a name holds a date. */
export function hasShrunk(test: Test, from: Run, to: Run): boolean {
  const count = (run: Run) => inSameFile(run, test).filter(({ status }) => status === "passed").length;
  return count(to) < count(from);
}
