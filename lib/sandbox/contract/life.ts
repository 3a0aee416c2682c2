import assert from "node:assert/strict";
import { SnapshotMissing } from "../sandbox.ts";
import { type Check, detached, shell, timeoutMs } from "./trial.ts";

export const lifeChecks: Record<string, Check> = {
  async "a detached command is found by name, and its id runs once"({ sandboxes, create }) {
    const sandbox = await create();
    const script = "echo ran >> log; until [ -e go ]; do sleep 0.02; done; echo finished > /dev/stdout";
    const start = () => sandbox.start("job", { script, timeoutMs });
    assert.equal(await sandbox.wait("job", 0), "lost");
    await Promise.all([start(), start(), start()]);
    const found = await sandboxes.get(sandbox.name);
    assert.equal(await found?.wait("job", 0), "running");
    await shell(sandbox, "touch go");
    const finished = await found?.wait("job", timeoutMs);
    await start();

    assert.equal(typeof finished === "object" && `${finished.stdout}`, "finished\n");
    assert.equal(await shell(sandbox, "cat log"), "ran");
  },

  async "a destroyed sandbox is gone, and whoever waits hears so"({ sandboxes, create }) {
    const sandbox = await create();
    await sandbox.start("job", { script: "sleep 999", timeoutMs });
    assert((await sandboxes.list()).includes(sandbox.name), "It is not listed.");
    const [heard] = await Promise.all([sandbox.wait("job", timeoutMs), sandboxes.destroy(sandbox.name)]);
    await sandbox.start("late", { script: "true", timeoutMs });
    await sandboxes.destroy(sandbox.name);

    assert.deepEqual([heard, await sandbox.wait("late", 0)], ["lost", "lost"]);
    assert.equal(await sandboxes.get(sandbox.name), undefined);
    assert(!(await sandboxes.list()).includes(sandbox.name), "It is still listed.");
    await assert.rejects(shell(sandbox, "true"), /no longer exists/);
  },

  async "a sandbox replaces another of its name"({ sandboxes, create }) {
    const first = await create();
    await shell(first, "touch old");
    assert.equal(await shell(await sandboxes.create(first.name), "ls -A"), "");
  },

  async "a snapshot keeps the work tree and home, and its copies are apart"({ sandboxes, create, prefix }) {
    const key = `contract ${prefix}`;
    await assert.rejects(create({ from: key }), SnapshotMissing);
    for (const text of ["first", "second"]) {
      const maker = await create();
      await shell(maker, `echo ${text} > kept; touch ~/tool /tmp/scratch`);
      await sandboxes.snapshot(maker.name, key);
      assert.equal(await sandboxes.get(maker.name), undefined);
    }
    await shell(await create({ from: key }), "echo changed > kept");

    assert(await sandboxes.hasSnapshot(key), "It is not in the cache.");
    const script = "cat kept; ls ~; [ ! -e /tmp/scratch ] || echo scratch";
    assert.equal(await shell(await create({ from: key }), script), "first\ntool");
  },

  async "one sandbox holds a claim, until it is gone"({ sandboxes, create, prefix }) {
    const names = (await Promise.all([create(), create(), create()])).map(({ name }) => name);
    const holders = async (offered: string[]) => [
      ...new Set(await Promise.all(offered.map((name) => sandboxes.claim(prefix, name)))),
    ];
    const [first = "", ...rivals] = await holders(names);
    await sandboxes.destroy(first);
    const next = await holders(names.filter((name) => name !== first));

    assert.deepEqual([rivals, next.length, next.includes(first)], [[], 1, false]);
  },

  async "the toolchain names the Node that commands get"({ sandboxes, create }) {
    const { versions, path } = await sandboxes.toolchain({ node: "*" });
    assert.equal(await shell(await create({ path }), "node --version"), `v${versions.node}`);
  },

  async "an install reaches the registry only if it is allowed to"({ create }) {
    const ping = 'npm ping --fetch-retries=0 --fetch-timeout=15000 --registry "$1" >&2 && echo reached';
    const open = await create({ network: { registries: ["npm"], hosts: [] } });
    const printed = await shell(open, `set -- "$(npm config get registry)"; echo "$1"; ${ping}`, detached);
    const [registry = "", answer] = printed.split("\n");
    assert.equal(answer, "reached", printed);

    const closed = await create({ network: { registries: [], hosts: ["registry.invalid"] } });
    assert.doesNotMatch(await shell(closed, ping, detached, [registry]), /^reached/);
  },
};
