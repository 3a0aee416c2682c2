/** Tells the failure that is being looked for from a failure for another reason, by what each printed. */
import { stripVTControlCharacters } from "node:util";

export type Symptoms = { errors: string[]; tests: string[] };

const error = /\b((?:[A-Z]\w*)?(?:Error|Exception)|panic)(?: \[\w+\])?: (.*)/g;
const failedTest =
  /^\s*(?:not ok \d+ (?:- )?|[✖✗×●] |FAIL(?:ED)? +|--- FAIL: )(.+?)(?: \(?[\d.]+ ?m?s\)?| - \w+Error.*)?$/gm;

/** The start of a message, without the values that vary from one commit to the next. */
function gist(kind: string, message: string): string {
  if (kind === "AssertionError") return kind;
  const words = message.replace(/(["'`]).*?\1|[[{].*|\S*[/\d]\S*/g, " ").match(/[\w$.]+/g) ?? [];
  return `${kind}: ${words.slice(0, 2).join(" ")}`;
}

export function symptomsOf(output: string): Symptoms {
  const lines = stripVTControlCharacters(output).split("\n");
  const text = lines.map((line) => line.slice(0, 500)).join("\n");
  const some = (found: string[]) => [...new Set(found)].slice(0, 50);
  const tests = [...text.matchAll(failedTest)].map(([, name = ""]) => name);
  return {
    errors: some([...text.matchAll(error)].map(([, kind = "", message = ""]) => gist(kind, message))),
    tests: some(tests.filter((name) => name !== "failing tests:")),
  };
}

export function isSameFailure(reference: Symptoms, seen: Symptoms): boolean {
  const agree = (ones: string[], others: string[]) =>
    ones.length === 0 ? others.length === 0 : ones.some((one) => others.includes(one));
  // Where the same test fails by a plain comparison, the errors of other tests say nothing.
  if (reference.tests.length > 0 && reference.errors.length === 0) return agree(reference.tests, seen.tests);
  return agree(reference.errors, seen.errors) && agree(reference.tests, seen.tests);
}
