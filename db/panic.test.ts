import { execa } from "execa";
import { expect } from "vitest";
import { test } from "#testing/docket.ts";

test("a full disk fails the health check, gives a clear error, and loses nothing that was acknowledged", async ({
  directory,
}) => {
  const twice = '"$0" testing/full-disk.ts fill; "$0" testing/full-disk.ts';
  const { stdout, stderr } = await execa({
    env: { DOCKET_DATA_DIR: directory },
  })`bwrap --die-with-parent --dev-bind / / --size 150000000 --tmpfs ${directory} bash -c ${twice} ${process.execPath}`;

  expect(stdout.split("\n").map((line) => JSON.parse(line))).toEqual([
    "healthy",
    "202 Stored.",
    expect.stringContaining("No space left on device"),
    expect.stringMatching(/^503 Not stored.*No space left on device/),
    "healthy",
    "202 Stored.",
    ["before", "with room again"],
  ]);
  expect(stderr).toMatch(/The embedded database has stopped: .*No space left on device/);
});
