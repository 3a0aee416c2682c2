/** The starts of a runner that one trial is made of, and the reading of what they leave. */
import { posix } from "node:path";
import { workTree } from "#lib/sandbox/sandbox.ts";
import type { DriverJob, JobOutput } from "./driver.ts";
import { foldersAbove, isInside } from "./packages.ts";
import { crash, hang, type Reported } from "./results.ts";
import type { Runner, Suite } from "./runners/runner.ts";
import { runners } from "./runners/runners.ts";
import { quote, unquote } from "./shell.ts";

/** `files` are relative to the repository's root. With none, the suite's own paths apply. */
export type Job = { suite: number; files: string[]; isJoined: boolean };

const fromSuite = (suite: Suite, path: string) => posix.relative(`/${suite.dir}`, `/${path}`) || ".";

/** The files of each start. `tree` lists the files that exist, built ones included. */
export function startsFor(suite: Suite, chosen: string[] | undefined, tree: string[]): string[][] {
  const { discover, unitOf } = runners[suite.runner];
  const own = tree.filter((file) => isInside(suite.dir, file));
  const isChosen = (file: string) => chosen?.some((path) => path === file || isInside(path, file)) ?? true;
  if (discover) {
    const found = discover(
      suite.paths.map(unquote),
      own.map((file) => fromSuite(suite, file)),
    );
    const files = found.map((file) => posix.join(suite.dir, file)).filter(isChosen);
    return [...new Set([...files, ...own.filter((file) => chosen?.includes(file))])].map((file) => [file]);
  }
  if (!chosen || suite.runner === "command") return [[]];
  const existing = chosen.filter((path) => own.some((file) => file === path || isInside(path, file)));
  const files = existing.map((path) => (unitOf && own.includes(path) ? unitOf(path) : path));
  return files.length > 0 ? [[...new Set(files)]] : [];
}

function pathsOf(suite: Suite, files: string[]): string {
  const { select = (paths) => paths.map(quote).join(" ") } = runners[suite.runner];
  const paths = files.map((file) => fromSuite(suite, file).replace(/^-/, "./-"));
  return files.length > 0 ? select(paths) : suite.paths.join(" ");
}

/** Bash that runs a job from the root of the work tree. */
function scriptOf(suite: Suite, files: string[], command: Runner["command"]): string {
  const bins = foldersAbove(posix.join(suite.dir, "-")).map((dir) =>
    posix.join(workTree, dir, "node_modules/.bin"),
  );
  const start = [...suite.env, ...suite.words].join(" ");
  return `cd ${quote(suite.dir)} || exit\nPATH=${quote(bins.join(":"))}:$PATH\n${command(start, pathsOf(suite, files))}`;
}

export function jobsFor(suite: Suite, index: number, starts: string[][], mayJoin: boolean): DriverJob[] {
  const { helper = "", command, together } = runners[suite.runner];
  const job = (files: string[], run: Runner["command"]) => {
    return {
      tag: JSON.stringify({
        suite: index,
        files,
        isJoined: run === together || (mayJoin && together !== undefined && starts.length === 1),
      } satisfies Job),
      helper,
      script: scriptOf(suite, files, run),
    };
  };
  const each = starts.map((files) => job(files, command));
  return mayJoin && together && starts.length > 1
    ? [{ ...job(starts.flat(), together), replaces: starts.length }, ...each]
    : each;
}

/** The same run as a person would type it. */
export function commandOf(
  suite: Suite,
  files: string[] | undefined,
  env: Record<string, string> = {},
): string {
  const settings = Object.entries(env).map(([name, value]) => `${name}=${quote(value)}`);
  const cd = (command: string) => (suite.dir === "." ? command : `(cd ${quote(suite.dir)} && ${command})`);
  if (suite.runner === "command") {
    return cd([...settings.map((setting) => `export ${setting} &&`), ...suite.words].join(" "));
  }
  const sourced = suite.env.lastIndexOf("&&") + 1;
  const isInstalled = !/^(node|bun|go|python3?|pytest.*|.*\/.*)$/.test(suite.words[0] ?? "");
  const extra =
    { vitest: ["run"], tsc: ["--noEmit", "--strict", "--skipLibCheck"] }[suite.runner as string] ?? [];
  const paths =
    suite.runner === "tsd" ? "" : pathsOf(suite, files ?? []) || (suite.runner === "go" ? "./..." : "");
  return cd(
    [
      ...suite.env.slice(0, sourced),
      ...settings,
      ...suite.env.slice(sourced),
      isInstalled && "npx",
      ...suite.words,
      ...extra,
      paths,
    ]
      .filter(Boolean)
      .join(" "),
  );
}

export function readJob(suite: Suite, files: string[], output: JobOutput): Reported[] {
  const locate = (path: string) =>
    posix.relative(workTree, posix.resolve(workTree, suite.dir, path.replace(/^file:\/\//, "")));
  const tests = runners[suite.runner].read({ ...output, files, locate });
  const failures = tests.filter(({ status }) => status === "failed");
  const [file = ""] = files.length === 1 ? files : [];
  if (output.timedOut) {
    return failures.some(({ hasHung }) => hasHung) ? tests : [...tests, hang(file)];
  }
  return output.code === 0 || failures.length > 0 ? tests : [...tests, crash(file, output.log.slice(-2000))];
}
