import { expect, onTestFinished, test, vi } from "vitest";
import { manifest, sandboxes } from "#testing/proofs.ts";
import { serve, startRegistry } from "#testing/registry.ts";
import { repository, shell } from "#testing/workspaces.ts";
import { notInstalled } from "./unreachable.ts";
import { finish, startWorkspace, stepWorkspace } from "./workspace.ts";

const pad = { name: "pad", version: "1.0.0" };
const newerPad = { name: "pad", version: "2.0.0" };
const needing = (dependencies: object, rest: object = {}) => ({
  "package.json": manifest("", { dependencies, ...rest }),
});
const loadPad = `node -p 'require("pad")'`;

function lockfile(version: string, dependencies: object, packages: object) {
  const lock = {
    name: "sample",
    version,
    lockfileVersion: 3,
    packages: { "": { name: "sample", version, dependencies }, ...packages },
  };
  return { "package-lock.json": JSON.stringify(lock, null, 2) };
}

test("many who ask at once share one install, which git does not see", async () => {
  await startRegistry(pad);
  const { open } = repository(needing({ pad: "1" }));
  const project = { install: "npm install; echo $RANDOM$RANDOM > node_modules/stamp" };
  const all = await Promise.all([1, 2, 3, 4].map(() => open({ project })));
  const stamps = await Promise.all(all.map(({ run }) => run("cat node_modules/stamp")));

  expect(new Set(stamps).size).toBe(1);
  expect(await all[0]?.run(`${loadPad}; git add -A; git status --short`)).toBe("pad 1.0.0");
  expect((await sandboxes.list()).filter((name) => name.includes("install"))).toEqual([]);
});

test("a release reuses the environment, and a new dependency does not", async () => {
  const { packages, url } = await startRegistry(pad, newerPad);
  const locked = { "node_modules/pad": { version: "1.0.0", resolved: url + packages[0]?.path } };
  const at = (version: string) => ({
    ...needing({ pad: "1" }, { version }),
    ...lockfile(version, { pad: "1" }, locked),
  });
  const { open, commit } = repository(at("1.0.0"));
  await open();
  const release = await open({ commit: commit(at("1.1.0")) });
  const changes = { from: { commit: commit(needing({ pad: "2" })) }, paths: ["package.json"] };
  const upgrade = await open({ changes, fillsCache: false, scope: "one case" });

  expect(release.installed).toBe(false);
  expect(await upgrade.run(`${loadPad}; git status --short`)).toBe("pad 2.0.0\nM  package.json");
  expect((await open({ changes, fillsCache: false, scope: "one case" })).installed).toBe(false);
  expect((await open({ changes, fillsCache: true })).installed).toBe(true);
});

test("an install that is killed half-way starts again, from a state that was already used", async () => {
  const registry = await startRegistry(pad);
  const { request, host } = repository(needing({ pad: "1" }));
  const release = registry.hold();
  const first = await stepWorkspace(startWorkspace(request({ name: "killed" })), { ...host, waitMs: 0 });
  if (first.done) throw new Error("The install cannot have ended.");
  await expect.poll(() => registry.requests.length, { timeout: 60_000 }).toBeGreaterThan(0);
  await sandboxes.destroy((await sandboxes.list()).find((name) => name.startsWith("killed-")) ?? "");
  release();

  for (const _ of ["once", "again"]) {
    expect(await finish(first.state, (state) => stepWorkspace(state, host))).toMatchObject({ kind: "ready" });
    expect(await shell(await sandboxes.get("killed"), loadPad)).toBe("pad 1.0.0");
  }
});

test("a lockfile may name another mirror, and a tarball that no registry has", async () => {
  const { packages } = await startRegistry(pad);
  const elsewhere = await serve((_, response) => response.end());
  const dependencies = { pad: "1", docs: `${elsewhere.url}/tarball/main` };
  const locked = {
    "node_modules/pad": {
      ...pad,
      resolved: `${elsewhere.url}/npm${packages[0]?.path}`,
      integrity: packages[0]?.integrity,
    },
    "node_modules/docs": { version: "1.0.0", resolved: dependencies.docs },
  };
  const { result, run } = await repository({
    ...needing(dependencies),
    ...lockfile("1.0.0", dependencies, locked),
  }).open();

  expect(await run(`${loadPad}; git status --short`)).toBe("pad 1.0.0");
  expect(result).toMatchObject({ notes: [expect.stringMatching(/^Not installed.*: docs\.$/)] });
  expect(elsewhere.requests).toEqual([]);
});

test("a git dependency that cannot be reached fails the install, and the log says which host", async () => {
  await startRegistry();
  const { url, port } = await serve((_, response) => response.end());
  const { result } = await repository(needing({ tool: `git+${url}/tool.git` })).open();

  expect(result).toMatchObject({
    kind: "failed",
    stage: "install",
    logTail: expect.stringContaining(`Docket refused a connection to 127.0.0.1:${port}`),
  });
});

test("dev dependencies that cannot be fetched, or need what cannot, are left out by name", async () => {
  const { url } = await serve((_, response) => response.end());
  await startRegistry(pad, { name: "docs", version: "1.0.0", dependencies: { unpublished: "1" } });
  const devDependencies = { docs: "1", pad: "1", timer: `git+${url}/timer.git` };
  const { result, run } = await repository({
    ...needing({}, { devDependencies, workspaces: ["site"] }),
    "site/package.json": JSON.stringify({ name: "site", dependencies: { theme: "1" } }),
  }).open();

  expect(result.kind === "ready" && notInstalled(result.notes).sort()).toEqual(["docs", "theme", "timer"]);
  expect(await run(`${loadPad}; git status --short`)).toBe("pad 1.0.0");
});

test("an install command that copies the source serves only its own tree, and another serves all", async () => {
  const { open, commit } = repository({ ...needing({}), "lib.js": "one" });
  const head = commit({ "lib.js": "two" });
  const copying = (file: string) => ({ install: `mkdir node_modules; cp ${file} node_modules/copy` });
  for (const file of ["*.js", "*.json"]) await open({ project: copying(file) });

  const { run } = await open({ commit: head, project: copying("*.js") });
  expect(await run("cat node_modules/copy")).toBe("two");
  expect((await open({ commit: head, project: copying("*.json") })).installed).toBe(false);
});

test("dependencies' install scripts run once and see no source, and the project's own on each tree", async () => {
  const postinstall =
    "echo compiled > native; cat ../../schema.txt >> native; git show HEAD:schema.txt >> native; true";
  await startRegistry({ ...pad, hasInstallScript: true, scripts: { postinstall } });
  const scripts = { postinstall: "cp schema.txt generated.txt" };
  const { open, commit } = repository({ ...needing({ pad: "1" }, { scripts }), "schema.txt": "one" });
  await open();
  const second = await open({ commit: commit({ "schema.txt": "two" }) });

  expect(second.installed).toBe(false);
  expect(await second.run("cat node_modules/pad/native generated.txt; git status --short")).toBe(
    "compiled\ntwo",
  );
});

test("what a workspace's hook made of one tree never reaches another, where only Lerna names it", async () => {
  await startRegistry();
  const hooked = (postinstall: string) => ({
    "packages/db/package.json": JSON.stringify({ name: "db", scripts: { postinstall } }),
  });
  const { open, commit } = repository({
    ...needing({}),
    "lerna.json": "{}",
    ...hooked("cp schema.txt ../../node_modules/generated.txt"),
    "packages/db/schema.txt": "one",
  });
  const generated = "cat node_modules/generated.txt 2>/dev/null || echo none; git status --short";
  expect(await (await open()).run(`${generated}; readlink node_modules/db`)).toBe("one../packages/db");

  const changed = await open({ commit: commit({ "packages/db/schema.txt": "two" }) });
  expect(changed.installed).toBe(false);
  expect(await changed.run(generated)).toBe("two");
  expect(await (await open({ commit: commit(hooked("false")) })).run(generated)).toBe("none");
});

test("a project with no dependencies starts no package manager", async () => {
  const { run } = await repository(needing({})).open();
  expect(await run("ls")).not.toContain("package-lock.json");
});

test("a Python project runs from its source", async () => {
  const files = {
    "src/calc/__init__.py": "two = 2",
    "tests/test_calc.py": "import calc\ndef test_two(): assert calc.two == 2",
  };
  const { run } = await repository(files).open();
  expect(await run("pytest -q | tail -1; git status --short")).toMatch(/^1 passed in \S+$/);
});

test("a Python package that pip cannot build, or whose requirements it cannot fetch, says so, and still runs from its source", async () => {
  const index = await serve((_, response) => response.writeHead(404).end());
  vi.stubEnv("PIP_INDEX_URL", `${index.url}/simple`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const pyproject = '[build-system]\nrequires = ["builder"]\nbuild-backend = "builder"\n';
  const { result, run } = await repository({
    "pyproject.toml": pyproject,
    "requirements.txt": "# Tools\npytest\nlinter>=1",
    "calc.py": "two = 2",
  }).open();

  expect(index.requests.map(({ url }) => url)).toContain("/simple/builder/");
  expect(result).toMatchObject({
    notes: [
      expect.stringMatching(/^Not installed.*: linter\.$/),
      expect.stringContaining("pip could not install the project"),
    ],
  });
  expect(await run("cd /; python -c 'import calc; print(calc.two)'")).toBe("2");
});

test("a Go project runs its tests offline", async () => {
  const files = {
    "go.mod": "module calc\n",
    "calc_test.go": 'package calc\nimport "testing"\nfunc TestTwo(t *testing.T) {}\n',
  };
  const { run } = await repository(files).open();
  expect(await run("go test -vet=off ./...; git status --short")).toMatch(/^ok\s+calc\s+\S+$/);
});
