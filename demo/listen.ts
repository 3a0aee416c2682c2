import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";

type Handler = Parameters<typeof getRequestListener>[0];

/** Serves on loopback only, because a stand-in lets any visitor act as any account. */
export async function listen(handler: Handler, port = 0) {
  // The product may share this process, and must keep Node's own Request and Response.
  const server = createServer(getRequestListener(handler, { overrideGlobalObjects: false }));
  // Closing an idle connection races with a client that reuses it, which would be a fault no test asked for.
  server.keepAliveTimeout = 0;
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise<void>((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
