/** For each limit, an input of any size and the code that takes it in. */
import { setImmediate } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { brokenRule, protectedPaths } from "#lib/cases/change-rules.ts";
import { parseSettings, settingsInForce } from "#lib/config/settings.ts";
import { readBody } from "#lib/limits/bodies.ts";
import { clientFinder } from "#lib/limits/client.ts";
import { requestCounter } from "#lib/limits/requests.ts";
import { untrusted } from "#lib/models/untrusted.ts";
import { readDriver } from "#lib/proof/driver.ts";
import { identify } from "#lib/proof/results.ts";
import { runners } from "#lib/proof/runners/runners.ts";
import { collect } from "#lib/sandbox/output.ts";
import { screen } from "#lib/screen/screen.ts";
import { triageBacklog } from "#lib/triage/backlog.ts";
import { soundsVulnerable } from "#lib/triage/vulnerability.ts";

export type Job = {
  unit: string;
  /** The usual size, one near the limit, and one far past it. */
  sizes: [number, number, number];
  /** Makes the input, and gives the work to be measured, which says what came of it. */
  prepare(size: number): () => Promise<string | undefined> | string | undefined;
};

const times = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join("");

async function* kilobytes(count: number) {
  for (let left = count; left > 0; left -= 64) yield Buffer.alloc(Math.min(left, 64) * 1024, "a");
}

const settings = (unit: string, sizes: Job["sizes"], write: (size: number) => string): Job => ({
  unit,
  sizes,
  prepare(size) {
    const source = write(size);
    return () => settingsInForce(source).error;
  },
});

const testReport = (
  runner: keyof typeof runners,
  nearLimit: number,
  write: (tests: number) => string,
): Job => ({
  unit: "tests",
  sizes: [2000, nearLimit, 2 * nearLimit],
  prepare(tests) {
    const cut = Buffer.from(write(tests)).subarray(0, 32 * 2 ** 20 + 1);
    const printed = Buffer.from(`digest\ne30= 0 1 ${gzipSync(cut, { level: 1 }).toString("base64")} \n`);
    return () => {
      const read = readDriver(printed, 1000);
      if (!read) return "The reports are too large to read.";
      const found = read.outputs.flatMap((output) =>
        identify(0, runners[runner].read({ ...output, files: [], locate: String })),
      );
      return found.length === tests ? undefined : `${found.length} tests were read`;
    };
  },
});

const title = (at: number) => `the parser keeps a dash in argument number ${at}`;

export const jobs: Record<string, Job> = {
  "Webhook body": {
    unit: "KB",
    sizes: [30, 25_000, 4_000_000],
    prepare: (size) => async () => {
      const init = { method: "POST", body: kilobytes(size), duplex: "half" };
      const body = await readBody(new Request("http://localhost/", init as object));
      return body instanceof Response ? (await body.json()).message : undefined;
    },
  },
  "Settings file": settings(
    "areas",
    [30, 1500, 25_000],
    (areas) => `areas:\n${times(areas, (at) => `  area ${at}: [packages/area-${at}/**]\n`)}`,
  ),
  "Issue text": {
    unit: "KB",
    sizes: [2, 30, 20_000],
    prepare(size) {
      const issue = { number: 1, title: title(0), body: times(size * 20, (at) => `${title(at)}.\n`) };
      return async () => {
        await Array.fromAsync((await triageBacklog([], [issue])).assessments);
        soundsVulnerable(issue);
        return untrusted(issue.body).match(/cut at \d+ characters/)?.[0];
      };
    },
  },
  "Patch, with the screen's rules": {
    unit: "files of 4 KB",
    sizes: [4, 50, 5000],
    prepare(count) {
      const lines = times(70, (at) => `+log("${title(at)}");\n`);
      const header = (path: string) =>
        `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1,70 @@\n`;
      const patch = times(count, (at) => header(`${at}.js`) + lines);
      const content = btoa(lines);
      const files = Array.from({ length: count }, (_, at) => ({ path: `${at}.js`, mode: "100644", content }));
      const change = { patch: Buffer.from(patch), files };
      const defaults = parseSettings("");
      const options = { ...defaults.screen, secrets: [], isProtected: protectedPaths(defaults) };
      return async () =>
        brokenRule(change, defaults) ??
        (await screen({ patch: { text: patch } }, options)).findings[0]?.message;
    },
  },
  "Command output": {
    unit: "KB",
    sizes: [100, 1024, 4_000_000],
    prepare: (size) => async () =>
      (await collect(kilobytes(size))).truncated ? "the middle is dropped" : undefined,
  },
  "Report, TAP": testReport("tape", 250_000, (tests) => {
    const sections = times(tests, (at) => `# ${title(at)}\nok ${at + 1} ${title(at)}\n`);
    return `TAP version 13\n${sections}\n1..${tests}\n# tests ${tests}\n`;
  }),
  "Report, JUnit": testReport("pytest", 250_000, (tests) => {
    const cases = times(tests, (at) => `<testcase classname="test_a" name="${title(at)}" file="test_a.py"/>`);
    return `<testsuite>${cases}</testsuite>`;
  }),
  "Report, jest": testReport("jest", 250_000, (tests) => {
    const assertionResults = Array.from({ length: tests }, (_, at) => ({
      ancestorTitles: ["the parser"],
      title: title(at),
      status: "passed",
    }));
    return JSON.stringify({ testResults: [{ name: "a.js", status: "passed", assertionResults }] });
  }),
  "Report, go": testReport("go", 150_000, (tests) => {
    const line = (Action: string, at: number) =>
      `${JSON.stringify({ Action, Package: "m", Test: title(at) })}\n`;
    return `m\n${times(tests, (at) => line("run", at) + line("pass", at))}`;
  }),
  "Requests in a minute": {
    unit: "clients",
    sizes: [1000, 100_000, 1_000_000],
    prepare: (clients) => async () => {
      const [clientOf, count] = [clientFinder(), requestCounter()];
      for (let at = 0; at < clients; at++) {
        count(clientOf("127.0.0.1", `10.${at >> 16}.${(at >> 8) & 255}.${at & 255}`) ?? "");
        // As in a server, where what a request leaves behind is freed between turns of the loop.
        if (at % 1000 === 0) await setImmediate();
      }
      return undefined;
    },
  },
};
