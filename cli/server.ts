/** The web app, in this process, so that killing the command kills all of Docket. */
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { getDocket } from "#app/docket.ts";
import { bundledPath } from "#lib/config/bundled.ts";
import { gate } from "#lib/limits/gate.ts";
import { withShortcut } from "./shortcut.ts";

/** Takes the port at once, and answers 503 until `serve` has Docket ready. */
export async function takePort(port: number, host: string) {
  let handle: RequestListener = (_, response) =>
    response.writeHead(503, { "retry-after": "2" }).end("Docket is starting.");
  const server = createServer((request, response) => handle(request, response)).listen(port, host);
  await once(server, "listening").catch((error: NodeJS.ErrnoException) => {
    throw error.code === "EADDRINUSE"
      ? new Error(`Port ${port} is in use. Choose another with --port, or set PORT.`)
      : error;
  });
  const hostname = ["0.0.0.0", "::"].includes(host) ? "localhost" : host;
  const address = { hostname, port: (server.address() as AddressInfo).port };

  return {
    url: `http://${hostname.includes(":") ? `[${hostname}]` : hostname}:${address.port}`,
    async serve() {
      Object.assign(process.env, { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" });
      // Opened here, a database that cannot be used ends the command with its own message.
      const { env } = await getDocket();
      const next: typeof import("next").default = createRequire(import.meta.url)("next");
      const app = next({ dir: bundledPath(), ...address, quiet: true });
      await app.prepare();
      handle = gate(await withShortcut(app.getRequestHandler()), env.variables.DOCKET_PROXIES);
      for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, shutDown);
    },
  };
}

async function shutDown(): Promise<never> {
  await (await globalThis.runningDocket)?.stop();
  process.exit(0);
}
