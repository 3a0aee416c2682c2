import { mkdtempSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "#testing/proofs.ts";
import { shell } from "#testing/workspaces.ts";
import { type LocalOptions, localSandboxes } from "./local.ts";
import { SnapshotMissing } from "./sandbox.ts";

function newCache(options: LocalOptions = {}) {
  const root = mkdtempSync(join(scratch, "cache-"));
  const sandboxes = localSandboxes(root, options);
  const snapshots = () => readdirSync(join(root, "snapshots"));
  const order: string[] = [];
  /** Makes a snapshot that was last used long ago, but after those made before it. */
  async function save(key: string, script: string, from?: string) {
    await shell(await sandboxes.create("maker", { from }), script);
    await sandboxes.snapshot("maker", key);
    order.push(...snapshots().filter((name) => !order.includes(name)));
    for (const name of snapshots()) utimesSync(join(root, "snapshots", name), 0, order.indexOf(name) + 1);
  }
  return { sandboxes, save };
}

test.each([true, false])(
  "sandboxes from one snapshot do not see each other's writes (overlays: %s)",
  async (overlays) => {
    const { sandboxes, save } = newCache({ overlays });
    await save("installed", "echo 1 > kept; mkdir gone; touch gone/file ~/tool /tmp/scratch");
    await save("built", "rm -r gone; echo 2 > added", "installed");
    await shell(await sandboxes.create("one", { from: "built" }), "echo changed > kept; rm added");

    expect(
      await shell(
        await sandboxes.create("two", { from: "built" }),
        "grep -r '' . | sort; ls ~; ls /tmp | grep -x scratch || true",
      ),
    ).toBe("./added:2\n./kept:1\ntool");
    expect(await shell(await sandboxes.get("one"), "ls; cat kept")).toBe("kept\nchanged");
  },
);

test("a full cache drops its oldest snapshot, but not one that a sandbox lies on", async () => {
  const { sandboxes, save } = newCache({ cacheBytes: 3.5 * 2 ** 20 });
  const megabyte = "head -c 1M /dev/urandom > file";
  await save("in use", megabyte);
  const live = await sandboxes.create("live", { from: "in use" });
  for (const key of ["oldest", "newer", "newest", "one more"]) await save(key, megabyte);

  expect(await shell(live, "wc -c < file")).toBe(`${2 ** 20}`);
  expect(await sandboxes.hasSnapshot("newest")).toBe(true);
  await expect(sandboxes.create("late", { from: "oldest" })).rejects.toThrow(SnapshotMissing);
  expect(await sandboxes.list()).toEqual(["live"]);
});

test("one sandbox holds a claim, until it is gone", async () => {
  const { sandboxes } = newCache();
  const names = ["a", "b", "c", "d"];
  for (const name of names) await sandboxes.create(name);
  const holders = async (offered: string[]) => [
    ...new Set(await Promise.all(offered.map((name) => sandboxes.claim("key", name)))),
  ];
  const [first = "", ...rivals] = await holders(names);
  await sandboxes.destroy(first);
  const next = await holders(names.filter((name) => name !== first));

  expect(rivals).toEqual([]);
  expect(next).toHaveLength(1);
  expect(next).not.toContain(first);
});
