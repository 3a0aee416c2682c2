/** What Neon puts in front of Postgres for its serverless driver: a WebSocket to TCP proxy. */
import { once } from "node:events";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { createWebSocketStream, WebSocketServer } from "ws";

/** It connects to the one server on `port`, whatever address a client asks for. */
export async function startNeonProxy(port) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  server.on("connection", (socket) => {
    const client = createWebSocketStream(socket);
    pipeline(client, connect({ host: "127.0.0.1", port, noDelay: true }), client, () => {});
  });
  await once(server, "listening");
  return {
    url: `ws://127.0.0.1:${server.address().port}/v2`,
    close() {
      for (const client of server.clients) client.terminate();
      server.close();
    },
  };
}
