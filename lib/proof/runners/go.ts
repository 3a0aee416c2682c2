import { posix } from "node:path";
import { z } from "zod";
import { crash, type Reported } from "../results.ts";
import { quote } from "../shell.ts";
import { cutShort, parseJsonLines } from "./reading.ts";
import type { Runner } from "./runner.ts";

const event = z.object({
  Action: z.string(),
  Package: z.string(),
  Test: z.string().optional(),
  Output: z.string().default(""),
});

const statuses = { pass: "passed", fail: "failed", skip: "skipped" } as const;
const isEnd = (action: string): action is keyof typeof statuses => Object.hasOwn(statuses, action);

const parentsOf = (test: string) =>
  test.includes("/") ? [...test.matchAll(/\//g)].map(({ index }) => test.slice(0, index)) : [];

type Package = { lastAction: string; tests: Map<string, { end?: keyof typeof statuses; text: string }> };

/** Each event is folded in as it is read, since there are several for every test. */
function packagesIn(report: string): Map<string, Package> {
  const packages = new Map<string, Package>();
  for (const { Action, Package, Test, Output } of parseJsonLines(report, event)) {
    const { tests } = packages.get(Package) ?? { tests: new Map() as Package["tests"] };
    packages.set(Package, { tests, lastAction: Action });
    if (!Test) continue;
    const test = tests.get(Test) ?? { text: "" };
    test.text += Output.replace(/^\s*(===|---) .*\n/, "");
    if (isEnd(Action)) test.end = Action;
    tests.set(Test, test);
  }
  return packages;
}

/** Go reports by package, so a test's `file` is its package's folder. */
export const go: Runner = {
  program: /^go$/,
  subcommand: "test",
  takesValue: /^-(run|tags|timeout|count|p|parallel|cpu|ldflags|vet|cover(profile|pkg|mode))$/,
  dropped: /^-(json|v|failfast|count|vet|cover.*)$/,
  sharesProcess: true,
  unitOf: posix.dirname,
  select: (folders) => folders.map((folder) => quote(folder === "." ? folder : `./${folder}`)).join(" "),
  // vet is a linter, and a later Go has more checks than the project was written for.
  command: (start, paths) => `go list -m | head -n 1; ${start} -json -count=1 -vet=off ${paths || "./..."}`,
  read(output) {
    const [module = ""] = output.report.split("\n", 1);
    const unbuilt = [...output.report.matchAll(/^FAIL\s+(\S+) \[\w+ failed\]/gm)].map(
      ([, name = ""]) => name,
    );
    const locate = (name: string) => output.locate(`.${name.slice(module.length)}`) || ".";

    const tests = [...packagesIn(output.report)].flatMap(([name, { tests, lastAction }]) => {
      const file = locate(name);
      const parents = new Set(tests.keys().flatMap(parentsOf));
      const named = Array.from(tests, ([test, { end, text }]): Reported => {
        if (!end) return cutShort(file, test.split("/"), { ...output, log: text.slice(0, 1800) });
        // A parent with nothing to say failed only because its subtest did.
        const isEcho = end === "fail" && !text && parents.has(test);
        const status = isEcho ? "passed" : statuses[end];
        return { file, name: test.split("/"), status, message: status === "failed" ? text : undefined };
      });
      const isUnexplained = lastAction === "fail" && named.every((test) => test.status !== "failed");
      return isUnexplained ? [...named, crash(file, output.log)] : named;
    });
    return [...tests, ...unbuilt.map((name) => crash(locate(name), output.log))];
  },
};
