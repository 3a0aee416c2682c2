import type { Reported } from "../results.ts";

/** One way in which a project runs tests. All but `dir` are shell words, as the project wrote them. */
export type Suite = {
  runner: RunnerName;
  dir: string;
  env: string[];
  /** The program and its options. */
  words: string[];
  /** The files, folders and patterns that the project's command names. */
  paths: string[];
  /** What the project's script does first, such as compiling. */
  prepare: string[];
  /** Set for a step of the script that holds none of the changed tests, and can only show a break. */
  isGuard?: true;
  /** The script's later starts of this runner on the same paths or on benchmarks, which are not made. */
  repeats?: string[];
};

export type RunnerName =
  | "ava"
  | "bun"
  | "command"
  | "go"
  | "jasmine"
  | "jest"
  | "mocha"
  | "node"
  | "pytest"
  | "tap"
  | "tape"
  | "tsc"
  | "tsd"
  | "uvu"
  | "vitest";

/** What one start of a runner left behind. */
export type Output = {
  /** What it wrote to `$DOCKET_REPORT`, or else its standard output. */
  report: string;
  /** The end of what it printed. */
  log: string;
  code: number;
  timedOut: boolean;
  /** The files that it was asked to run, relative to the repository's root. */
  files: string[];
  /** Turns a path that the runner printed into one relative to the repository's root. */
  locate: (path: string) => string;
};

export type Runner = {
  /** Matches the name of the runner's program. */
  program?: RegExp;
  /** The word that must follow it, where the program does more than test. */
  subcommand?: string;
  /** Matches the options whose value is the next word. */
  takesValue?: RegExp;
  /** Matches the options and subcommands that would stop early, watch, rewrite snapshots or report. */
  dropped?: RegExp;
  /** For a runner that gets a file at a time: which of its folder's files are tests. */
  discover?: (paths: string[], files: string[]) => string[];
  /** The arguments, as shell text, that make it run these files. By default, their paths. */
  select?: (files: string[]) => string;
  /** Names the smallest part of the suite that holds a file, where that is not the file. */
  unitOf?: (file: string) => string;
  /** Whether all files run in one process, where one test can change what the others see. */
  sharesProcess?: boolean;
  /** A program that the command finds at `$DOCKET_HELPER`. */
  helper?: string;
  /** Bash that runs `start` on `paths`, both as shell text, and leaves a report. */
  command: (start: string, paths: string) => string;
  /** For a runner that gets a file at a time: a quicker try at them all. It counts only if it exits 0. */
  together?: (start: string, paths: string) => string;
  read: (output: Output) => Reported[];
};
