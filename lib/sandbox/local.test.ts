import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { sandboxes, scratch } from "#testing/proofs.ts";
import { serve } from "#testing/registry.ts";
import { shell } from "#testing/workspaces.ts";
import { localSandboxes } from "./local.ts";
import type { Command, Finished, Sandbox } from "./sandbox.ts";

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

const ways: Record<string, (sandbox: Sandbox, command: Command) => Promise<Finished>> = {
  attached: (sandbox, command) => sandbox.run(command),
  async detached(sandbox, command) {
    const id = `command ${++commands}`;
    await sandbox.start(id, command);
    const finished = await sandbox.wait(id, timeoutMs);
    if (typeof finished === "string") throw new Error(`The command is ${finished}.`);
    return finished;
  },
};

describe.each(Object.entries(ways))("a command that is %s", (way, run) => {
  test("gets its arguments and any bytes as input, and gives back both streams and its code", async () => {
    const stdin = Buffer.from([0, 255, 10]);
    const script = 'cat; printf %s "$1 $GREETING" >&2; exit 124';
    const command = { script, args: ["$(no) 'quote"], env: { GREETING: "hello" }, stdin, timeoutMs };
    const finished = await run(await sandboxes.create(way), command);

    expect(finished).toMatchObject({ code: 124, timedOut: false, stdout: stdin, truncated: false });
    expect(`${finished.stderr}`).toBe("$(no) 'quote hello");
  });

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

  test("is stopped at its time limit", async () => {
    const { script, isRunning } = sleeper();
    const finished = await run(await sandboxes.create(way), {
      script: `trap '' TERM; ${script}`,
      timeoutMs: 300,
    });

    expect(finished.timedOut).toBe(true);
    await expect.poll(isRunning, slowly).toBe(false);
  });

  test("leaves no process behind", async () => {
    const { script, isRunning } = sleeper();
    const finished = await run(await sandboxes.create(way), {
      script: `setsid ${script} & sleep 0.1`,
      timeoutMs,
    });

    expect(finished.code).toBe(0);
    await expect.poll(isRunning, slowly).toBe(false);
  });

  test("keeps the start and end of a long output", async () => {
    const sandbox = await sandboxes.create(way);
    const print = (script: string) => run(sandbox, { script, maxOutputBytes: 10, timeoutMs });

    expect(await print("printf 0123456789")).toMatchObject({
      stdout: Buffer.from("0123456789"),
      truncated: false,
    });
    expect(await print("printf start; head -c 30M /dev/zero; printf 'end.!'")).toMatchObject({
      stdout: Buffer.from("startend.!"),
      truncated: true,
    });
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
    const attached = sleeper();
    const program = `
      const { localSandboxes } = await import(${JSON.stringify(join(import.meta.dirname, "local.ts"))});
      const sandbox = await localSandboxes(${JSON.stringify(cache)}).create("orphan");
      await sandbox.start("job", { script: "until [ -e go ]; do sleep 0.02; done; echo finished", timeoutMs: 100000 });
      await sandbox.run({ script: "${attached.script}", timeoutMs: 100000 });`;
    const starter = spawn(process.execPath, ["--input-type=module", "-e", program], { stdio: "inherit" });
    await expect.poll(attached.isRunning, slowly).toBe(true);
    starter.kill("SIGKILL");
    await once(starter, "exit");

    const sandbox = await sandboxes.get("orphan");
    expect(await sandbox?.wait("job", 0)).toBe("running");
    await shell(sandbox, "touch go");
    expect(await sandbox?.wait("job", timeoutMs)).toMatchObject({
      code: 0,
      stdout: Buffer.from("finished\n"),
    });
    await expect.poll(attached.isRunning, slowly).toBe(false);
  });

  test("an id runs once, however many start it", async () => {
    const sandbox = await sandboxes.create("once");
    const start = () => sandbox.start("job", { script: "echo ran >> log", timeoutMs });
    expect(await sandbox.wait("job", 0)).toBe("lost");
    await Promise.all([start(), start(), start()]);
    await sandbox.wait("job", timeoutMs);
    await start();

    expect(await shell(sandbox, "cat log")).toBe("ran");
  });

  test("destroying a sandbox kills its commands, and whoever waits hears that they are lost", async () => {
    const [detached, attached] = [sleeper(), sleeper()];
    const sandbox = await sandboxes.create("doomed");
    await sandbox.start("job", { script: detached.script, timeoutMs });
    const waiting = sandbox.wait("job", timeoutMs);
    const running = sandbox.run({ script: attached.script, timeoutMs });
    await expect.poll(() => detached.isRunning() && attached.isRunning(), slowly).toBe(true);
    await localSandboxes(cache).destroy("doomed");

    expect(await waiting).toBe("lost");
    expect(await running).toMatchObject({ code: 137, timedOut: false });
    await expect.poll(() => detached.isRunning() || attached.isRunning(), slowly).toBe(false);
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
