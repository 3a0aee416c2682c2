/** Small real projects, and proofs of changes to them in real sandboxes. */
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import { startProof, stepProof } from "#lib/proof/proof.ts";
import type { Proof, ProofRequest } from "#lib/proof/types.ts";
import { localSandboxes } from "#lib/sandbox/local.ts";
import type { Host } from "#lib/workspace/types.ts";
import { finish } from "#lib/workspace/workspace.ts";

/** Contents by path. Null deletes the file. */
export type Files = Record<string, string | null>;

export const scratch = mkdtempSync(join(tmpdir(), "docket-proofs-"));
export const sandboxes = localSandboxes(join(scratch, "cache"));

afterAll(async () => {
  for (const name of await sandboxes.list()) await sandboxes.destroy(name);
  execFileSync("chmod", ["-R", "u+rwX", scratch]);
  rmSync(scratch, { recursive: true, force: true });
});

let proofs = 0;

export function project(files: Files) {
  const dir = mkdtempSync(join(scratch, "project-"));
  const identity = [
    "-c",
    "user.name=Tester",
    "-c",
    "user.email=tester@example.com",
    "-c",
    "commit.gpgsign=false",
  ];
  const git = (...args: string[]) =>
    execFileSync("git", [...identity, ...args], { cwd: dir, encoding: "utf8" });

  function commit(changes: Files): string {
    for (const [path, text] of Object.entries(changes)) {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      if (text === null) rmSync(join(dir, path), { force: true });
      else writeFileSync(join(dir, path), text);
    }
    git("add", "--all");
    git("commit", "--quiet", "--allow-empty", "--message", "A change");
    return git("rev-parse", "HEAD").trim();
  }

  git("init", "--quiet");
  const base = commit(files);
  // One key for all, so that projects with the same dependencies share one install.
  const host: Host = { sandboxes, source: { key: "projects", url: dir, isPublic: false }, waitMs: 60_000 };

  /** Commits a change on top of the base. */
  function propose(changes: Files, options: Partial<ProofRequest> = {}): ProofRequest {
    git("checkout", "--quiet", "--detach", base);
    const head = { commit: commit(changes) };
    return {
      name: `proof-${++proofs}`,
      base,
      head,
      fillsCache: { base: true, head: true },
      project: {},
      ...options,
    };
  }

  const prove = (changes: Files, options?: Partial<ProofRequest>): Promise<Proof> =>
    finish(startProof(propose(changes, options)), (state) => stepProof(state, host));

  return { dir, base, host, git, commit, propose, prove };
}

export const manifest = (test: string, rest: object = {}) =>
  JSON.stringify({ name: "sample", version: "1.0.0", scripts: { test }, ...rest });

export const names = (tests: Proof["failedBefore"]) => tests.map(({ test }) => test);

/** A library whose `abs` gets negative numbers wrong. */
export const library = {
  buggy: "exports.abs = (n) => n;\nexports.double = (n) => n * 2;\n",
  fixed: "exports.abs = (n) => (n < 0 ? -n : n);\nexports.double = (n) => n * 2;\n",
  /** Fixes `abs` and breaks `double`. */
  careless: "exports.abs = (n) => (n < 0 ? -n : n);\nexports.double = (n) => n * 3;\n",
  unchanged: "// Nothing but a comment.\nexports.abs = (n) => n;\nexports.double = (n) => n * 2;\n",
};

export const nodeTests = (...lines: string[]) =>
  [
    'const { test, describe } = require("node:test");',
    'const assert = require("node:assert");',
    'const lib = require("../lib.js");',
    ...lines,
    "",
  ].join("\n");

export const keeps = 'test("keeps", () => assert.equal(lib.abs(1), 1));';
export const doubles = 'test("doubles", () => assert.equal(lib.double(2), 4));';
export const negates = 'test("negates", () => assert.equal(lib.abs(-1), 1));';

/** The library with two passing node:test files. */
export const sample = (files: Files = {}) =>
  project({
    "package.json": manifest("node --test test/*.test.js"),
    "lib.js": library.buggy,
    "test/abs.test.js": nodeTests(keeps),
    "test/double.test.js": nodeTests(doubles),
    ...files,
  });

export const newTest = { "test/abs.test.js": nodeTests(keeps, negates) };
export const goodFix = { ...newTest, "lib.js": library.fixed };
