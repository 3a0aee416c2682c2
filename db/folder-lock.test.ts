import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { test } from "#testing/docket.ts";
import { lockFolder } from "./folder-lock.ts";

test("a folder is refused while another process holds it, and free once that is killed", async ({
  directory,
}) => {
  const script = `import { lockFolder } from "./db/folder-lock.ts";
    lockFolder(process.argv[1]); gc(); console.log("locked"); process.stdin.resume();`;
  const holder = spawn(process.execPath, ["--expose-gc", "--input-type=module", "-e", script, directory]);
  onTestFinished(() => holder.kill("SIGKILL"));
  await once(holder.stdout, "data");
  expect(() => lockFolder(directory)).toThrow(`Process ${holder.pid} is using`);

  holder.kill("SIGKILL");
  await once(holder, "exit");
  // After a reboot, its id may belong to anything.
  writeFileSync(join(directory, "docket.pid"), String(process.ppid));
  lockFolder(directory)();
  lockFolder(directory)();
});
