import { chmodSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { goodFix, library, nodeTests, sample, scratch } from "#testing/proofs.ts";
import { wishesOf } from "./toolchain.ts";

const rangeOf = (tool, files, settings) =>
  wishesOf({ versionFiles: new Map(Object.entries(files)) }, [tool], settings).get(tool).range;
const engines = (node) => ({ "package.json": JSON.stringify({ engines: { node } }) });

test.each([
  ["node", { ".nvmrc": "\uFEFFv22.11.0\r\n", ...engines(">=18") }, "22"],
  ["node", { ".nvmrc": "# For CI\n20\n" }, "20"],
  ["node", { ".tool-versions": "ruby 3.3\nnodejs 20.1.0\n" }, "20"],
  ["node", { "package.json": '{ "volta": { "node": "22.1.0" } }' }, "22"],
  ["node", { ".nvmrc": "lts/*", ...engines("^22 || ^20") }, "^22 || ^20"],
  ["node", { ".nvmrc": "18", ...engines(">=20") }, ">=20"],
  ["node", { ".nvmrc": "8", ...engines("0.10.x") }, "*"],
  ["node", engines("latest please"), "*"],
  ["go", { "go.mod": "module x\n\ngo 1.21.3\n" }, ">=1.21.3"],
])("%s is chosen by %j", (tool, files, range) => {
  expect(rangeOf(tool, files)).toBe(range);
  expect(rangeOf(tool, files, { [tool]: "1" })).toBe("1");
});

/** Stands in for micromamba. Its only package is a Node 99, which is this Node with a variable set. */
function installMicromamba() {
  const bin = join(scratch, "bin");
  const node = `#!/bin/sh\n[ "$1" != --version ] || exec echo v99.0.0\nFETCHED=yes exec ${process.execPath} "$@"\n`;
  mkdirSync(bin);
  writeFileSync(join(bin, "node99"), node, { mode: 0o755 });
  writeFileSync(
    join(bin, "micromamba"),
    `#!/bin/sh\necho "$9" >> ${bin}/asked\ncase $9 in "nodejs >=99."*) install -D ${bin}/node99 "$5/bin/node";; *) exit 1;; esac`,
  );
  chmodSync(join(bin, "micromamba"), 0o755);
  vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
  return () => readFileSync(join(bin, "asked"), "utf8").trim().split("\n");
}

test("a missing Node is fetched once, only the base chooses it, and a failed fetch is reported", async () => {
  const asked = installMicromamba();
  const needs99 = { "test/node.test.js": nodeTests('test("on 99", () => assert(process.env.FETCHED));') };

  const pinned = await sample({ ".nvmrc": "99", ...needs99 }).prove(goodFix);
  expect(pinned).toMatchObject({ verdict: "proven", notes: [] });
  expect(pinned.runs[0]).toMatchObject({ row: "control", failed: 0 });

  const repinned = { ".nvmrc": "99", ...needs99, "lib.js": library.unchanged };
  expect(await sample({ ".nvmrc": "98" }).prove(repinned)).toMatchObject({
    verdict: "not-fixed",
    notes: [expect.stringContaining(`.nvmrc asks for node 98, but ${process.versions.node} ran`)],
  });
  expect(asked()).toEqual(["nodejs >=99.0.0,<100.0.0", "nodejs >=98.0.0,<99.0.0"]);
});

test("a pin holds in a tree that has no package.json, or adding one would change the Node", () => {
  expect(wishesOf({ versionFiles: new Map([[".nvmrc", "22"]]) }, []).get("node")?.range).toBe("22");
});

test.each([
  ["2023-02-10", {}, "18.18"],
  ["2024-10-15", {}, "20.18"],
  ["2024-11-15", {}, "20.18"],
  ["2024-11-15", engines(">=22"), "22"],
  ["2025-03-15", {}, "22"],
  ["2023-02-10", engines(">=20"), ">=20"],
  ["2023-02-10", { ".nvmrc": "22" }, "22"],
])("as of %s, with %j, Node is %s", (day, files, range) => {
  expect(
    wishesOf({ versionFiles: new Map(Object.entries(files)) }, ["node"], {}, day).get("node").range,
  ).toBe(range);
});
