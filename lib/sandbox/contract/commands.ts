import assert from "node:assert/strict";
import type { Sandbox } from "../sandbox.ts";
import { attached, type Check, detached, shell, timeoutMs } from "./trial.ts";

const ownServer = `
  http.createServer((_, answer) => answer.end("inside")).listen(3000, async () => {
    console.log(await (await fetch("http://localhost:3000")).text());
    process.exit();
  });`;

/** A process that holds the lock would keep it for far longer than this waits. */
const assertUnlocked = async (sandbox: Sandbox) =>
  assert.equal(await shell(sandbox, "flock --wait 30 lock echo free"), "free");

const checksOf = (run: typeof attached): Record<string, Check> => ({
  async "gets its arguments, variables and any bytes, and gives back both streams and its code"({ create }) {
    const sandbox = await create({ env: { A: "spec", B: "spec" }, path: ["/first"] });
    const stdin = Buffer.from([0, 255, 10]);
    const script = 'cat; printf %s "$1|$2|$A|$B|$PWD|$HOME|$PATH" >&2; exit 124';
    const command = { script, args: ["$(no) 'quote\n", ""], env: { B: "own" }, stdin, timeoutMs };
    const { code, timedOut, truncated, stdout, stderr } = await run(sandbox, command);

    assert.deepEqual([code, timedOut, truncated, stdout], [124, false, false, stdin]);
    assert.match(`${stderr}`, /^\$\(no\) 'quote\n\|\|spec\|own\|\/sandbox\/work\|\/sandbox\/home\|\/first:/);
  },

  async "has no other variables, no privileges, and writes only to its own disk"({ create }) {
    const script = `
      compgen -e | grep -vxE 'PWD|SHLVL|_' | sort | xargs
      for folder in . ~ /tmp / /etc /usr; do touch $folder/made 2>/dev/null && echo "wrote $folder"; done
      grep -E '^(CapEff|NoNewPrivs)' /proc/self/status | xargs`;

    assert.deepEqual((await shell(await create(), script, run)).split("\n"), [
      "HOME LANG PATH USER",
      ...[".", "/sandbox/home", "/tmp"].map((folder) => `wrote ${folder}`),
      "CapEff: 0000000000000000 NoNewPrivs: 1",
    ]);
  },

  async "has a loopback, and no route to anywhere else"({ create }) {
    const script = 'node -e "$1"; tail -n +2 /proc/net/route';
    assert.equal(await shell(await create(), script, run, [ownServer]), "inside");
  },

  async "is stopped at its time limit"({ create }) {
    const sandbox = await create();
    const finished = await run(sandbox, { script: "trap '' TERM; flock lock sleep 999", timeoutMs: 300 });

    assert.deepEqual([finished.timedOut, finished.code], [true, 124]);
    await assertUnlocked(sandbox);
  },

  async "leaves no process behind"({ create }) {
    const sandbox = await create();
    const script = "setsid flock lock sleep 999 & while flock --nonblock lock true; do sleep 0.01; done";

    assert.equal((await run(sandbox, { script, timeoutMs })).code, 0);
    await assertUnlocked(sandbox);
  },

  async "keeps the start and end of a long output"({ create }) {
    const sandbox = await create();
    const print = async (script: string) => {
      const { stdout, truncated } = await run(sandbox, { script, maxOutputBytes: 10, timeoutMs });
      return [`${stdout}`, truncated];
    };

    assert.deepEqual(await print("printf 0123456789"), ["0123456789", false]);
    assert.deepEqual(await print("printf start; head -c 30M /dev/zero; printf 'end.!'"), [
      "startend.!",
      true,
    ]);
  },
});

export const commandChecks = Object.fromEntries(
  Object.entries({ "an attached": attached, "a detached": detached }).flatMap(([way, run]) =>
    Object.entries(checksOf(run)).map(([name, check]) => [`${way} command ${name}`, check]),
  ),
);
