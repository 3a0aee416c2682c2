/** Finds the test runner in one command of a script. */
import { posix } from "node:path";
import { asNodeTest } from "./borp.ts";
import type { RunnerName, Suite } from "./runners/runner.ts";
import { runners } from "./runners/runners.ts";
import type { Invocation } from "./scripts.ts";
import { isAssignment, unquote } from "./shell.ts";

/** Programs that only find the runner, or measure its coverage. */
const wrapper = /^(nyc|c8|istanbul|npx|pnpx|bunx|npm|pnpm|yarn|time|uv|poetry|coverage)$/;
/** Programs that the runner needs around it. */
const launcher = /^(node|tsx|ts-node|babel-node|dotenvx?|env-cmd|xvfb-run|python3?)$/;

/** Programs whose `test` command is jest, with settings of their own. */
const toolkit = /^(react-scripts|kcd-scripts|craco|tsdx|dts)$/;

/** A runner may be started by a file of its package. */
const programOf = (word = "") =>
  /node_modules\/(vitest|jest|mocha|ava|uvu)\/(?:.*\/)?(?:bin|cli[\w-]*)\.[cm]?js$/.exec(
    unquote(word),
  )?.[1] ?? posix.basename(unquote(word)).replace(/\.[cm]?js$/, "");

function withoutFrontEnd(words: string[]): string[] {
  const at = words.findIndex((word) => /^(borp|bnt)$/.test(word));
  const isStarted = at === 0 || (at > 0 && wrapper.test(programOf(words[0])));
  return isStarted ? asNodeTest(words.slice(at + 1)) : words;
}

export function recognize({ dir, env, words: written }: Invocation): Suite | undefined {
  const words = withoutFrontEnd(written);
  const first = programOf(words[0]);
  const looksAhead = wrapper.test(first) || launcher.test(first);
  // Any other program that starts one runner after `--` is left out, like a wrapper.
  const afterDashes = /^(lerna|turbo|nx)$/.test(first) ? 0 : words.indexOf("--") + 1;
  const candidates = looksAhead ? words.keys() : [0, afterDashes];
  for (const at of candidates) {
    const runner = runnerAt(words, at);
    if (!runner) continue;
    const start = words.findIndex((word, index) => index === at || launcher.test(programOf(word)));
    const isToolkit = toolkit.test(programOf(words[at]));
    const end = runners[runner].subcommand || isToolkit ? at + 2 : at + 1;
    const { options, paths } = sortArguments(runner, words.slice(end));
    const assignments = words.slice(0, start).filter(isAssignment);
    return {
      runner,
      dir,
      // Outside CI, a toolkit watches.
      env: [...env, ...assignments, ...(isToolkit ? ["CI=true"] : [])],
      words: [...words.slice(start, end), ...options],
      paths,
      prepare: [],
    };
  }
  return undefined;
}

function runnerAt(words: string[], at: number): RunnerName | undefined {
  const program = programOf(words[at]);
  if (/^(node|tsx)$/.test(program)) return words.includes("--test") ? "node" : undefined;
  if (toolkit.test(program)) return words[at + 1] === "test" ? "jest" : undefined;
  const names = Object.keys(runners) as RunnerName[];
  return names.find((name) => {
    const { program: named, subcommand = words[at + 1] } = runners[name];
    return named?.test(program) && words[at + 1] === subcommand;
  });
}

function sortArguments(runner: RunnerName, words: string[]) {
  const { takesValue, dropped } = runners[runner];
  const options: string[] = [];
  const paths: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? "";
    const [name = ""] = word.split("=", 1);
    const isOption = word.startsWith("-");
    const hasValue = takesValue?.test(word) || (isOption && /^(\d+%?|true|false)$/.test(words[at + 1] ?? ""));
    const whole = hasValue ? [word, words[++at] ?? ""] : [word];
    if (word === "--" || dropped?.test(name)) continue;
    // mocha and tape load each named file in turn, so a setup file is named as if it were a test.
    const isSetup =
      /^(mocha|tape)$/.test(runner) && /^[^*]*(setup|bootstrap|helpers?|env)\.\w+$/.test(unquote(word));
    if (isOption || isSetup) options.push(...whole);
    else paths.push(word);
  }
  return { options, paths };
}
