import { readEnv } from "#lib/config/env.ts";
import { takePort } from "./server.ts";

const required = ["GITHUB_APP_ID", "GITHUB_APP_PRIVATE_KEY", "GITHUB_WEBHOOK_SECRET"] as const;

export async function start({ port, host }: { port: number; host: string }): Promise<void> {
  const env = readEnv();
  const server = await takePort(port, host);
  await server.serve();
  const missing = required.filter((name) => !env[name]);
  if (missing.length) console.error(`Docket cannot work with GitHub until you set ${missing.join(", ")}.`);
  console.log(`Docket is running at ${server.url}`);
}
