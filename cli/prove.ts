import { printable } from "#lib/config/printable.ts";
import { startProof, stepProof } from "#lib/proof/proof.ts";
import type { FailedTest, Proof, VerdictKind } from "#lib/proof/types.ts";
import { finish } from "#lib/workspace/workspace.ts";
import { openRepository, withLocalHost } from "./local-host.ts";

export type ProveOptions = {
  repo: string;
  base: string;
  head: string;
  install?: string;
  build?: string;
  test?: string;
  env?: Record<string, string>;
  suite?: "all" | "packages" | "changed";
  timeout?: number;
  expect?: VerdictKind;
  json?: boolean;
};

export async function prove(options: ProveOptions): Promise<number> {
  const repository = await openRepository(options.repo);
  const given = await repository.resolve(options.base, "--base");
  const head = await repository.resolve(options.head, "--head");
  const base = await repository.mergeBase(given, head);
  const settings = (await repository.settingsAt(given)).project;
  const project = {
    ...settings,
    install: options.install ?? settings.install,
    build: options.build ?? settings.build,
    test: options.test ?? settings.test,
    suite: options.suite ?? settings.suite,
    env: { ...settings.env, ...options.env },
  };

  const proof = await withLocalHost(repository, (host, name) => {
    const timeoutMs = options.timeout && options.timeout * 1000;
    const request = {
      name,
      base,
      head: { commit: head },
      fillsCache: { base: true, head: true },
      project,
      timeoutMs,
    };
    return finish(startProof(request), (state) => stepProof(state, host));
  });
  console.log(options.json ? JSON.stringify(asJson(proof), null, 2) : printable(asText(proof)));
  return exitCode(proof.verdict, options.expect);
}

function exitCode(verdict: VerdictKind, expected: VerdictKind | undefined): number {
  const isGood = expected ? verdict === expected : verdict === "proven" || verdict === "reproduced";
  if (isGood) return 0;
  return verdict === "inconclusive" || verdict === "environment-failed" ? 2 : 1;
}

function asJson(proof: Proof) {
  const { failedBefore, stillFailing, broken } = proof;
  const names = (tests: FailedTest[]) => tests.map(({ test }) => test);
  return {
    ...proof,
    failedBefore: names(failedBefore),
    stillFailing: names(stillFailing),
    broken: names(broken),
    messages: { failedBefore, stillFailing, broken },
  };
}

const advice: Partial<Record<VerdictKind, string>> = {
  "not-reproduced": "Write a test that fails without the fix. If it needs a setting such as TZ, pass --env.",
  "not-fixed": "Run the command above at the head to see what is left.",
  "breaks-others": "Make the tests above pass again, or change them to expect the new behaviour.",
  flaky: "Make the tests named above steady, then prove again.",
  "no-tests": "Add a test that fails without the fix, or name a script with --test. Only commits are read.",
  "environment-failed": "If Docket guessed a command wrongly, give it with --install, --build or --test.",
};

const shownTests = 10;
const shownLines = 12;
const indent = (text: string) => text.replace(/^(?=.)/gm, "  ");
const section = (title: string, lines: string[]) =>
  lines.length > 0 ? [`${title}\n${indent(lines.join("\n"))}`] : [];

function listTests(tests: FailedTest[]): string[] {
  const excerpt = (message: string) =>
    message
      .split("\n")
      .filter((line) => line.trim() && !/node_modules|node:internal/.test(line))
      .slice(0, shownLines)
      .join("\n");
  const more =
    tests.length > shownTests ? [`and ${tests.length - shownTests} more; --json lists them all`] : [];
  return [
    ...tests.slice(0, shownTests).map(({ test, message }) => `${test}\n${indent(excerpt(message))}`),
    ...more,
  ];
}

function asText(proof: Proof): string {
  const runs = proof.runs.map(({ row, passed, failed, skipped, ms }) => {
    return `${row.padEnd(10)}${passed} passed, ${failed} failed, ${skipped} skipped in ${(ms / 1000).toFixed(1)} s`;
  });
  return [
    `${proof.verdict}: ${proof.reason}`,
    ...section("Failed without the fix", listTests(proof.failedBefore)),
    ...section("Not passing with the fix", listTests(proof.stillFailing)),
    ...section("Passed before, and no longer", listTests(proof.broken)),
    ...section("End of the log", proof.logTail ? [proof.logTail] : []),
    ...section("Notes", proof.notes),
    ...section("Runs", [
      ...runs,
      `trees     ${proof.baseTree.slice(0, 12)} to ${proof.headTree.slice(0, 12)}`,
    ]),
    ...section("To repeat", proof.repeat ? [proof.repeat] : []),
    ...section("Next", [advice[proof.verdict] ?? []].flat()),
  ].join("\n\n");
}
