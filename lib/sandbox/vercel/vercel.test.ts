import { randomUUID } from "node:crypto";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, describe, expect, test, vi } from "vitest";
import { sandboxStore } from "#db/sandbox-store.ts";
import { startGitHub } from "#demo/github/server.ts";
import { startVercel } from "#demo/vercel/server.ts";
import { readEnv } from "#lib/config/env.ts";
import { sourceOf } from "#lib/engine/steps/sandboxes.ts";
import { createDocket, openDatabase } from "#lib/runtime.ts";
import { sandboxesFor } from "#lib/sandboxes.ts";
import { testContract } from "#testing/contract.ts";
import { createDatabase } from "#testing/docket.ts";
import { git } from "#testing/pulls.ts";
import { serve } from "#testing/registry.ts";
import { detached, shell } from "../contract/trial.ts";
import { remove } from "../files.ts";
import { SnapshotMissing } from "../sandbox.ts";

const directory = mkdtempSync(join(tmpdir(), "docket-vercel-"));
const vercel = await startVercel(join(directory, "vercel"));
const github = await startGitHub({ directory: join(directory, "github") });
const { db, close } = await openDatabase(readEnv({ DATABASE_URL: await createDatabase() }));
const docket = createDocket(readEnv({ ...github.env, ...vercel.env }), db, async () => {});
const { sandboxes } = docket;
const minutes = 60_000;

afterEach(async () => {
  vi.useRealTimers();
  for (const name of await sandboxes.list()) await sandboxes.destroy(name);
  expect([...vercel.sandboxes.keys()]).toEqual([]);
});
afterAll(() => Promise.all([vercel.close(), github.close(), close()]).then(() => remove(directory)));

async function privateRepository() {
  const name = `private-${randomUUID()}`;
  const repo = await github.createRepo({ name, private: true, files: { "a.txt": "one" } });
  const row = {
    id: repo.id,
    installationId: repo.installationId,
    owner: repo.fullName.split("/")[0],
    name,
    isPrivate: true,
  };
  const source = sourceOf({ ...row, cloneUrl: repo.cloneUrl }, docket.forge(row));
  const commit = await repo.commit({ message: "Two", files: { "a.txt": "two" } });
  return { repo, source, commit, history: { source, commits: [commit] } };
}

const keptSnapshots = () => [...vercel.snapshots.values()].filter(({ status }) => status === "created");

async function save(key: string, spec = {}, into = sandboxes) {
  await shell(await into.create("maker", spec), "head -c 1M /dev/urandom > file");
  await into.snapshot("maker", key);
  return keptSnapshots().at(-1);
}

describe("the contract", () =>
  testContract(() => {
    // Each check has a registry of its own, and so an image of its own.
    vercel.image.env.npm_config_registry = process.env.npm_config_registry ?? "";
    return sandboxesFor(readEnv({ ...vercel.env, DOCKET_SANDBOX_IMAGE: randomUUID() }), db);
  }, privateRepository));

describe("source", () => {
  test("the firewall adds the credential to a fetch, and is shut before a project's command runs", async () => {
    const { source, history, commit } = await privateRepository();
    const network = { registries: [], hosts: ["registry.invalid:8443", "*", "*.invalid"] };
    const install = await sandboxes.create("install", { history, network });

    expect(await shell(install, `git -C /history show ${commit}:a.txt`)).toBe("two");
    expect(await shell(install, 'git ls-remote "$1"', detached, [source.url])).toContain("unable to access");
    await sandboxes.create("tests", { history });
    expect(vercel.running().map(({ policy }) => policy)).toEqual([
      { allow: ["registry.invalid"] },
      { mode: "deny-all" },
    ]);
    const stored = JSON.stringify(await sandboxStore(db).list(""));
    expect(stored).not.toContain((await source.authorization()).split(" ")[1]);
  });

  test("a sandbox is not handed out while its firewall holds the credential", async () => {
    const asked = Promise.withResolvers();
    const slow = await serve((_, response) => asked.resolve(response));
    const source = {
      key: "slow",
      url: `${slow.url}/a.git`,
      isPublic: false,
      authorization: async () => "secret",
    };
    const created = sandboxes.create("early", { history: { source, commits: ["1".repeat(40)] } });
    const response = await asked.promise;

    expect(await sandboxes.get("early")).toBeUndefined();
    expect(slow.requests).toMatchObject([{ authorization: "secret" }]);
    response.writeHead(500).end();
    await expect(created).rejects.toThrow("Could not fetch");
  });

  test("a repository is cloned once, and after that only new commits are fetched", async () => {
    const { repo, source, history } = await privateRepository();
    const fetches = () =>
      github.requests.filter(({ path }) => path.includes(`${repo.fullName}.git/info/refs`)).length;
    await sandboxes.create("one", { history });
    await sandboxes.create("two", { history });
    expect(fetches()).toBe(1);

    const later = await repo.commit({ message: "Three", files: { "a.txt": "three" } });
    const third = await sandboxes.create("three", { history: { source, commits: [later] } });
    expect(await shell(third, `git -C /history show ${later}:a.txt`)).toBe("three");
    expect(fetches()).toBe(2);
  });

  test("tags are read with no sandbox, and an annotated one gives its commit", async () => {
    const { repo, source, commit } = await privateRepository();
    git(repo, "tag", "light", commit);
    git(
      repo,
      "-c",
      "user.name=a",
      "-c",
      "user.email=a@a",
      "tag",
      "--annotate",
      "-m",
      "Release",
      "v1.0.0",
      commit,
    );

    expect(await sandboxes.tags(source)).toEqual({ light: commit, "v1.0.0": commit });
  });
});

describe("time", () => {
  test("a machine lives while someone waits on it, up to the plan's limit, and is then lost", async () => {
    await (await sandboxes.create("busy")).start("job", { script: "sleep 999", timeoutMs: 60 * minutes });
    const heard = [];
    for (let turn = 1; turn <= 12; turn++) {
      await vercel.pass(4 * minutes);
      heard.push((await (await sandboxes.get("busy"))?.wait("job", 0)) ?? "gone");
    }
    expect(heard).toEqual([...Array(10).fill("running"), "gone", "gone"]);
  });

  test("an idle machine stops, leaves no snapshot, and is not started again behind Docket's back", async () => {
    const before = [vercel.snapshots.size, vercel.sessions.size + 1];
    const sandbox = await sandboxes.create("idle");
    await vercel.pass(11 * minutes);

    expect(await sandboxes.get("idle")).toBeUndefined();
    await expect(shell(sandbox, "true")).rejects.toThrow("no longer exists");
    expect([vercel.snapshots.size, vercel.sessions.size]).toEqual(before);
  });
});

describe("the cache", () => {
  test("a snapshot that Vercel has expired is missing, and can be made again", async () => {
    await save("expires");
    await vercel.pass(8 * 24 * 60 * minutes);

    await expect(sandboxes.create("late", { from: "expires" })).rejects.toThrow(SnapshotMissing);
    expect(await sandboxes.hasSnapshot("expires")).toBe(false);
  });

  test("two who see one install end make one snapshot, and both find it", async () => {
    await sandboxes.create("install");
    const before = vercel.snapshots.size;
    const finish = () => sandboxes.snapshot("install", "shared").then(() => sandboxes.hasSnapshot("shared"));

    expect(await Promise.all([finish(), finish()])).toEqual([true, true]);
    expect(vercel.snapshots.size).toBe(before + 1);
  });

  test("a full cache drops the least recently used, and a day clears what dead workers left", async () => {
    await save("old");
    const used = await save("used");
    await sandboxes.create("forgotten");
    await sandboxes.claim("key", "forgotten");
    vi.setSystemTime(Date.now() + 25 * 60 * minutes);
    await sandboxes.create("user", { from: "used" });
    const small = sandboxesFor(readEnv({ ...vercel.env, DOCKET_SANDBOX_CACHE_GB: "0.001" }), db);
    const newest = await save("newest", {}, small);

    expect(keptSnapshots()).toEqual([used, newest]);
    expect(await sandboxes.list()).toEqual(["user"]);
    expect(await sandboxStore(db).list("claim")).toEqual([]);
  });

  test("forgetting a repository deletes its snapshots and its history at Vercel", async () => {
    const { source, history } = await privateRepository();
    const others = keptSnapshots();
    await save("environment", { history });
    expect(keptSnapshots()).toHaveLength(others.length + 2);
    await sandboxes.forget(source.key);

    expect(keptSnapshots()).toEqual(others);
  });
});

test("a command can neither see nor change the folder of Vercel's agent", async () => {
  const script = "ls -A /run/vercel; mkdir -p /run/vercel/share 2>/dev/null || echo read-only";
  expect(await shell(await sandboxes.create("guest"), script)).toBe("read-only");
});

test("away from Vercel, a missing token is named before the SDK looks for a login of its own", () => {
  expect(() => sandboxesFor(readEnv({ DOCKET_SANDBOX: "vercel" }), db)).toThrow("Set VERCEL_TOKEN");
});

test("a wrong token is an error, not a lost sandbox", async () => {
  await sandboxes.create("kept");
  const wrong = sandboxesFor(readEnv({ ...vercel.env, VERCEL_TOKEN: "wrong" }), db);
  await expect(wrong.get("kept")).rejects.toThrow("Not authorized");
});
