import { getDocket } from "#app/docket.ts";
import { appVariables, isOpen, newSecret } from "#lib/setup/session.ts";
import { serveControl } from "./control.ts";
import { perform } from "./operations.ts";
import { takePort } from "./server.ts";

export async function start({ port, host }: { port: number; host: string }): Promise<void> {
  const key = newSecret();
  process.env.DOCKET_SETUP_KEY = key;
  const server = await takePort(port, host);
  await server.serve();
  const docket = await getDocket();
  await serveControl(docket.env, (call) => perform(docket, call));

  const missing = appVariables.filter((name) => !docket.env[name]);
  if (await isOpen(docket))
    console.log(`To set Docket up, open this link. It works once.\n\n  ${server.url}/setup?key=${key}\n`);
  else if (missing.length)
    console.error(`Docket cannot work with GitHub until you set ${missing.join(", ")}.`);
  console.log(`Docket is running at ${server.url}`);
}
