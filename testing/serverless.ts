/** In place of Vercel's functions, and stricter: each request gets a new process that can write no file and start no program. */
import { spawn } from "node:child_process";
import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { build } from "esbuild";
import { maxDuration } from "#app/api/inngest/route.ts";

/** Builds the route once, so that a process starts quickly. */
export async function bundleFunction(directory) {
  mkdirSync(join(directory, "empty"), { recursive: true });
  cpSync("prompts", join(directory, "prompts"), { recursive: true });
  await build({
    entryPoints: ["testing/function.ts"],
    outdir: directory,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    minifyWhitespace: true,
    platform: "node",
    format: "esm",
    banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
    logLevel: "error",
  });
}

export function serverless(directory, variables) {
  const running = new Set();
  const host = {
    invocations: 0,
    /** Ends the invocations under way, as a time-out or a lost machine would. */
    kill() {
      for (const child of running) child.kill("SIGKILL");
    },
    async handle(request) {
      host.invocations++;
      const flags = ["--permission", `--allow-fs-read=${directory}`];
      const child = spawn(process.execPath, [...flags, join(directory, "function.mjs")], {
        cwd: join(directory, "empty"),
        env: {
          VERCEL: "1",
          DOCKET_ROOT: directory,
          DOCKET_LOG_LEVEL: process.env.DOCKET_LOG_LEVEL,
          ...variables,
        },
        stdio: ["pipe", "ignore", "pipe", "pipe"],
        timeout: maxDuration * 1000,
      });
      running.add(child);
      const { url, method, headers } = request;
      child.stdin
        .on("error", () => {})
        .end(JSON.stringify({ url, method, headers: [...headers], body: await request.text() }));
      const [answer, complaint] = await Promise.all([text(child.stdio[3]), text(child.stderr)]);
      running.delete(child);
      if (!answer) throw new Error(`The function died: ${complaint.slice(-2000)}`);
      const { body, ...init } = JSON.parse(answer);
      return new Response(body, init);
    },
  };
  return host;
}
