import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { testContract } from "#testing/contract.ts";
import { project, sandboxes, scratch } from "#testing/proofs.ts";
import { serve } from "#testing/registry.ts";
import { shell } from "#testing/workspaces.ts";
import { attached, detached } from "./contract/trial.ts";
import { localSandboxes } from "./local.ts";

const cache = join(scratch, "cache");
const timeoutMs = 100_000;
const slowly = { timeout: 60_000 };
let commands = 0;

afterEach(() => void vi.unstubAllEnvs());

/** A `sleep` that no other process on the machine shares an argument with. */
function sleeper() {
  const seconds = `9999.${process.pid}${++commands}`;
  const isRunning = () =>
    readdirSync("/proc").some((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, "utf8") === `sleep\0${seconds}\0`;
      } catch {
        return false;
      }
    });
  return { script: `sleep ${seconds}`, isRunning };
}

function localSource() {
  const { dir, base } = project({ "a.txt": "one" });
  return { source: { key: dir, url: dir, isPublic: false }, commit: base };
}

describe("the contract", () => testContract(() => sandboxes, localSource));

describe.each(Object.entries({ attached, detached }))("a command that is %s", (way, run) => {
  test("sees no file and no variable of its parent, and writes only to its own disk", async () => {
    const secret = join(scratch, "secret");
    writeFileSync(secret, "a-secret-file");
    vi.stubEnv("DOCKET_TEST_SECRET", "a-secret-variable");
    const script = `cat "$1"; ls "$2"; env; cat /proc/*/environ; echo changed > "$1"; touch /made; echo "made: $?"; grep CapEff /proc/self/status`;
    const finished = await run(await sandboxes.create(way), { script, args: [secret, cache], timeoutMs });

    expect(`${finished.stdout}`).not.toMatch(/a-secret|sandboxes/);
    expect(`${finished.stdout}`).toMatch(/made: 1\nCapEff:\s+0+\n/);
    expect(readFileSync(secret, "utf8")).toBe("a-secret-file");
  });

  test("reaches a server of its own on loopback, and not the machine's", async () => {
    const outside = await serve((_, response) => response.end("outside"));
    const program = `
      const get = (url) => fetch(url).then((answer) => answer.text(), () => "unreachable");
      const own = http.createServer((_, answer) => answer.end("inside")).listen(3000, async () => {
        console.log(await get("http://localhost:3000"), await get("${outside.url}"));
        process.exit();
      });`;
    const finished = await run(await sandboxes.create(way), {
      script: 'node -e "$1"',
      args: [program],
      timeoutMs,
    });

    expect(`${finished.stdout}`).toBe("inside unreachable\n");
    expect(outside.requests).toEqual([]);
  });
});

describe("limits", () => {
  const small = localSandboxes(cache, { memoryBytes: 64 << 20, processes: 20, fileBytes: 1 << 20 });

  test("too many processes end the command", async () => {
    const script = "for _ in {1..30}; do sleep 90 & done; wait";
    expect(await shell(await small.create("limits"), script)).toContain("more than 20 processes");
  });

  test("processes that each fit in memory, but not together, end the command", async () => {
    const script = "for _ in 1 2 3; do { head -c 30M /dev/zero; sleep 90; } | tail -c 30M & done; wait";
    expect(await shell(await small.create("limits"), script)).toContain("more than 64 MiB of memory");
  });

  test("a file cannot grow without end", async () => {
    const script = "{ head -c 2M /dev/zero > big; } 2>/dev/null; stat -c %s big";
    expect(await shell(await small.create("limits"), script)).toBe(`${1 << 20}`);
  });
});

describe("across processes", () => {
  test("a detached command outlives its starter, and an attached one dies with it", async () => {
    const short = sleeper();
    const program = `
      const { localSandboxes } = await import(${JSON.stringify(join(import.meta.dirname, "local.ts"))});
      const sandbox = await localSandboxes(${JSON.stringify(cache)}).create("orphan");
      await sandbox.start("job", { script: "until [ -e go ]; do sleep 0.02; done; echo finished", timeoutMs: 100000 });
      await sandbox.run({ script: "${short.script}", timeoutMs: 100000 });`;
    const starter = spawn(process.execPath, ["--input-type=module", "-e", program], { stdio: "inherit" });
    await expect.poll(short.isRunning, slowly).toBe(true);
    starter.kill("SIGKILL");
    await once(starter, "exit");

    const sandbox = await sandboxes.get("orphan");
    expect(await sandbox?.wait("job", 0)).toBe("running");
    await shell(sandbox, "touch go");
    expect(await sandbox?.wait("job", timeoutMs)).toMatchObject({
      code: 0,
      stdout: Buffer.from("finished\n"),
    });
    await expect.poll(short.isRunning, slowly).toBe(false);
  });

  test("destroying a sandbox kills its commands, and whoever waits hears that they are lost", async () => {
    const [long, short] = [sleeper(), sleeper()];
    const sandbox = await sandboxes.create("doomed");
    await sandbox.start("job", { script: long.script, timeoutMs });
    const waiting = sandbox.wait("job", timeoutMs);
    const running = sandbox.run({ script: short.script, timeoutMs });
    await expect.poll(() => long.isRunning() && short.isRunning(), slowly).toBe(true);
    await localSandboxes(cache).destroy("doomed");

    expect(await waiting).toBe("lost");
    expect(await running).toMatchObject({ code: 137, timedOut: false });
    await expect.poll(() => long.isRunning() || short.isRunning(), slowly).toBe(false);
    expect(await sandboxes.list()).not.toContain("doomed");
    await expect(shell(sandbox, "true")).rejects.toThrow("The sandbox doomed no longer exists.");
  });
});

test("destroying a sandbox follows none of its links", async () => {
  const kept = join(scratch, "kept");
  mkdirSync(join(kept, "inner"), { recursive: true });
  await shell(await sandboxes.create("links"), 'ln -s "$1" link; mkdir -p shut/in; chmod 0 shut', {
    args: [kept],
  });
  await sandboxes.destroy("links");

  expect(existsSync(join(kept, "inner"))).toBe(true);
  expect(readdirSync(join(cache, "trash")).filter((name) => name.startsWith("links"))).toEqual([]);
});

test("a name cannot be a path", async () => {
  await expect(sandboxes.destroy("../cache")).rejects.toThrow("cannot name a sandbox");
});

test("a missing bubblewrap is named, with the way to get it", async () => {
  vi.stubEnv("PATH", scratch);
  await expect(localSandboxes(cache).create("none")).rejects.toThrow(
    /needs the program "bwrap".*install bubblewrap/,
  );
});
