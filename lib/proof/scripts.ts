/** Follows a package's scripts down to the programs that they start. */
import { posix } from "node:path";
import picomatch from "picomatch";
import { z } from "zod";
import type { Manifest } from "./manifest.ts";
import { isAssignment, quote, splitCommands, unquote } from "./shell.ts";
import { captures } from "./text.ts";

type Scripts = Record<string, string>;

/** One program with its arguments, as shell words. */
export type Invocation = { dir: string; env: string[]; words: string[] };

const maxDepth = 8;

/** `packageIn` gives the manifest of the package in a folder. `pre` and `post` scripts are left out. */
export function invocationsOf(
  script: string,
  dir: string,
  packageIn: (dir: string) => Manifest | undefined,
  inherited: string[] = [],
  depth = 0,
): Invocation[] {
  const exported = [...inherited];
  return splitCommands(withPackageValues(script, packageIn(dir))).flatMap((command) => {
    const start = command.findIndex((word) => !isAssignment(word) && !/^(cross-env|env|export)$/.test(word));
    if (start < 0) {
      exported.push(...command.filter(isAssignment));
      return [];
    }
    const env = [...exported, ...command.slice(0, start).filter(isAssignment)];
    const words = command.slice(start);
    if (words[0] === "cd") {
      const next = posix.join(dir, unquote(words[1] ?? "."));
      // What was sourced is sourced again where the program starts.
      const back = quote(posix.relative(`/${next}`, `/${dir}`) || ".");
      for (const [at, word] of exported.entries())
        if (word === "source") exported[at + 1] = `${back}/${exported[at + 1]}`;
      dir = next;
      return [];
    }
    if (words[0] === "source" || words[0] === ".") {
      exported.splice(exported.lastIndexOf("&&") + 1, 0, "source", ...words.slice(1), "&&");
      return [];
    }
    env.push(...preloadsOf(words, packageIn(dir)));
    const called =
      depth < maxDepth ? calledScripts(withoutCoverage(words), packageIn(dir)?.scripts ?? {}) : [];
    if (called.length === 0) return [{ dir, env, words }];
    return called.flatMap((body) => invocationsOf(body, dir, packageIn, env, depth + 1));
  });
}

const packageConfig = z.record(z.string(), z.coerce.string()).catch({});

/** npm would set these variables. */
function withPackageValues(script: string, manifest: Manifest | undefined): string {
  const config = Object.entries(packageConfig.parse(manifest?.config)).map(
    ([key, value]) => [`config_${key}`, value] as const,
  );
  const values = new Map([["name", manifest?.name], ["version", manifest?.version], ...config]);
  return script.replace(
    /\$\{npm_package_(\w+)\}|\$npm_package_(\w+)/g,
    (whole, braced, bare) => `${values.get(braced ?? bare) ?? whole}`,
  );
}

const nycSettings = z.object({ require: z.union([z.string(), z.array(z.string())]) }).catch({ require: [] });

/** nyc is left out, but the tests may need the compiler that it loads for them. */
function preloadsOf(words: string[], manifest: Manifest | undefined): string[] {
  if (words[0] !== "nyc") return [];
  const named = captures(/^nyc(?: -\S+)*? (?:-i|--require)[ =](\S+)/g, words.map(unquote).join(" "));
  const modules = [...named, nycSettings.parse(manifest?.nyc).require].flat();
  return modules.length > 0
    ? [`NODE_OPTIONS=${quote(modules.map((name) => `--require ${name}`).join(" "))}`]
    : [];
}

const coverageOption =
  /^(-[rxnoi]|--(reporter|require|include|exclude|extension|lines|branches|functions|statements|\w+-dir\w*|src|config))$/;

/** The command that c8 or nyc starts. They can fail a run in which every test passed. */
export function withoutCoverage(words: string[]): string[] {
  const isOperand = (word: string, at: number) =>
    at > 0 && !/^(-|\d+$|true$|false$)/.test(word) && !coverageOption.test(words[at - 1] ?? "");
  const knownAt = words.findIndex((word) => /^(npm|pnpm|yarn|bun|node)$/.test(word));
  const at = knownAt > 0 ? knownAt : words.findIndex(isOperand);
  return /^(nyc|c8)$/.test(words[0] ?? "") && at > 0 ? words.slice(at) : words;
}

function calledScripts([program = "", ...args]: string[], scripts: Scripts): string[] {
  const matching = (matches: (name: string) => boolean) =>
    Object.entries(scripts).flatMap(([name, body]) => (matches(name) ? [body] : []));
  const byGlob = (glob: string) => matching(picomatch(glob || "-"));
  const operands = args.filter((word) => !word.startsWith("-")).map(unquote);

  const isPlainList = !/[|<>$`]|\b(do|then|case)\b/.test(operands[0] ?? "");
  if (/^(ba)?sh$/.test(program) && /^-\w*c$/.test(args[0] ?? "") && isPlainList) return operands.slice(0, 1);
  if (/^(run-[sp]|npm-run-all2?)$/.test(program)) return operands.flatMap(byGlob);
  if (/^(concurrently|conc)$/.test(program)) {
    return operands.flatMap((text) => (/^\w+:\S+$/.test(text) ? byGlob(text.replace(/^\w+:/, "")) : [text]));
  }

  const isManager = /^(npm|pnpm|yarn|bun|nr)$/.test(program) || (program === "node" && args[0] === "--run");
  const isElsewhere = /^(-r|--recursive|-F|--filter|-ws?|--workspaces?|-C|--dir|--prefix|--cwd)(=|$)/;
  const nameAt = args.findIndex((word) => !/^(-|run$|run-script$)/.test(word));
  const ownArgs = program === "npm" && args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const managerArgs = program === "npm" ? ownArgs : args.slice(0, nameAt);
  if (!isManager || managerArgs.some((word) => isElsewhere.test(word))) return [];
  if (program === "bun" && args[0] === "test") return [];

  const name = unquote(args[nameAt] ?? "").replace(/^t$/, "test");
  // pnpm takes a regular expression; only its common form, a prefix, is followed.
  const prefix = /^\/\^?([\w:-]+)(\.[*+])?\$?\/$/.exec(name)?.[1];
  if (prefix) return matching((other) => other.startsWith(prefix));
  // Before a `--`, npm keeps every option for itself, and may take the next word as its value.
  const optionAt = ownArgs.findIndex((word, at) => at > nameAt && word.startsWith("-"));
  const isNpms = (at: number) => program === "npm" && optionAt >= 0 && at >= optionAt && at < ownArgs.length;
  const passedOn = args.filter((word, at) => at > nameAt && word !== "--" && !isNpms(at));
  return matching((other) => other === name).map((body) => [body, ...passedOn].join(" "));
}
