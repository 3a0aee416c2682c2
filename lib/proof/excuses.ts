/** Tells a failure that shows a bug from one that only shows that the test cannot run yet. */
import { posix } from "node:path";
import { workTree } from "#lib/sandbox/sandbox.ts";
import type { Span } from "./clues.ts";
import type { Plan } from "./plan.ts";
import type { Test } from "./results.ts";
import { isExitCode } from "./runners/command.ts";
import { isTestPath } from "./test-paths.ts";

export type Excuse = "notInstalled" | "missing" | "unloadable" | "faulty" | "offline" | "reads-source";

const missing =
  /Cannot find (module|package)|MODULE_NOT_FOUND|ERR_PACKAGE_(PATH|IMPORT)_NOT|does not provide an export|Named export .* not found|Failed to (resolve import|load url)|ModuleNotFoundError|ImportError|module '.*' has no attribute|has no exported member|is not a module|\.go:\d+:\d+: undefined: /;
const lacksOwnExport = /module '\.[^']*' does not provide an export/;
const noProgram = /spawn\w* \S+ ENOENT|: (command )?not found/;
const notCallable = /([\w$]+)(?:\)|\(\.\.\.\))? is not a (?:function|constructor)|has no attribute '(\w+)'/g;
const misspeltAssertion =
  /(?:(?<![\w$.])(?:_?(?:node_?)?assert\w*|t)|\bexpect\)?\(\.\.\.\))(?:\.\w+)+ is not a function|Invalid Chai property: |has no attribute 'assert\w+'/;
const absentFile =
  /(?:ENOENT: no such file or directory, (?:open|scandir)|No such file or directory:) '([^']+)'/;
const output = /(^|[/._-])(te?mp|out(put)?s?|dist|build|actual|generated|cache)([/._-]|$)/i;
const offline =
  /\b(ENOTFOUND|EAI_AGAIN|ENETUNREACH)\b|Temporary failure in name resolution|https?:\/\/[\w.-]+\.[a-z]{2,}\b.*\bfetch failed/;

/** `lacks` is the dependencies that the install left out, which take their own with them. */
export function excuseFor(test: Test, plan: Plan, lacks: string[] = []): Excuse | undefined {
  const { clues, testFiles, changesSource } = plan;
  const message = test.message ?? "";
  const words = message.match(/@?[\w-]+(?:\.[\w-]+)*(?:(?<=@[\w.-]+)\/[\w.-]+)?/g);
  const mayLack = (missing.test(message) && !lacksOwnExport.test(message)) || noProgram.test(message);
  if (lacks.some((name) => mayLack || words?.includes(name))) return "notInstalled";

  const isNew = (name = "") => clues.newNames.includes(name);
  const isInTests = (path = "") => testFiles.some((file) => path.endsWith(file.path)) || isTestPath(path);
  const topFrame = /^\s*(?:at|❯) (?:.*\()?(?:file:\/\/)?(?!node:)([^\s()]+):\d+:\d+/m.exec(message)?.[1];
  const isThrownByTest = topFrame === undefined || isInTests(topFrame);

  // A module that the project's own code fails to find is a bug like any other.
  const importer = /Require stack:\s+- (\S+)|imported from '?([^\s']+)|module '.*' from '(.*)'/.exec(message);
  const [importedBy] = importer?.slice(1).filter(Boolean) ?? [];
  if (missing.test(message) && (test.unnamed || !importedBy || isInTests(importedBy))) return "missing";
  if (test.unnamed === "crash") return "unloadable";

  const uncallable = [...message.matchAll(notCallable)].map(([, one, other]) => one ?? other);
  if (isThrownByTest && uncallable.some(isNew)) return "missing";
  if (isThrownByTest && clues.afterNewExports.some((span) => failsWithin(span, test))) return "missing";

  const isScript = isExitCode(test);
  const isUnparsed =
    /SyntaxError.*\n\s+at .*node:internal\/(modules|vm)|^(Syntax|Indentation)Error: (invalid|unexpected|expected|'.' was)|: syntax error|\bts\(1[01]\d\d\)/m.test(
      message,
    );
  if (isScript && (isUnparsed || /^Exit code 12[67]\./.test(message))) return "unloadable";
  if (isThrownByTest && /\b(ReferenceError|NameError): .* is not defined/.test(message) && topFrame)
    return "faulty";
  // Before version 1, vitest gives neither the error's class nor its place. Where there is a fix, the run with it tells.
  if (!changesSource && /^[\w$]+ is not defined$/.test(message)) return "faulty";
  if (isThrownByTest && misspeltAssertion.test(message)) return "faulty";
  // The code may have been meant to write the file. Where there is a fix, the run with it tells.
  if (isThrownByTest && !changesSource && lacksFixture(test)) return "faulty";
  if (offline.test(message)) return "offline";

  return clues.readsSource ? "reads-source" : undefined;
}

function lacksFixture({ file, message = "" }: Test): boolean {
  const [, absent] = absentFile.exec(message) ?? [];
  if (!absent) return false;
  const path = posix.relative(workTree, posix.resolve(workTree, absent));
  const isWithTests = isTestPath(path) || posix.dirname(path) === posix.dirname(file);
  return isWithTests && !path.startsWith("../") && !output.test(path);
}

/** A message that names no line of the test's file may have come from any. */
function failsWithin({ file, from, to }: Span, test: Test): boolean {
  const [, rest] = (test.message ?? "").split(`${file}:`);
  const line = Number.parseInt(rest ?? "", 10);
  return Number.isNaN(line) ? [file, ""].includes(test.file) : from <= line && line <= to;
}
