import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";

const root = join(import.meta.dirname, "..");

/** Runs the built app as a user does, on a free port, and resolves once it prints its address. */
export async function runDocket(command: "start" | "demo", settings: Record<string, string>) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(DOCKET_|GITHUB_|AUTH_|INNGEST_|DATABASE_URL|VERCEL)/.test(name),
  );
  const host = command === "start" ? ["--host", "127.0.0.1"] : [];
  const child = spawn(process.execPath, ["cli/main.ts", command, "--port", "0", ...host], {
    cwd: root,
    env: { ...Object.fromEntries(inherited), NODE_ENV: "production", DOCKET_LOG_LEVEL: "warn", ...settings },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const printed = [];
  for await (const line of createInterface(child.stdout)) {
    printed.push(line);
    const url = line.match(/is running at (\S+)/)?.[1];
    if (!url) continue;
    return {
      url,
      printed: printed.join("\n"),
      async stop() {
        child.kill();
        await exited;
      },
    };
  }
  throw new Error(`docket ${command} ended before it was ready. Has \`next build\` run?`);
}
