import type { Duplex } from "node:stream";

/**
 * An HTTP proxy on a Unix socket that reaches only the given `host:port` pairs. Its source text is
 * run by `node -e`, which works from any bundle, so it must use nothing from outside its own body.
 */
export function serveProxy(socketPath: string, allowed: string[]): void {
  const http = process.getBuiltinModule("node:http");
  const net = process.getBuiltinModule("node:net");

  const admit = (address: string, defaultPort: number) => {
    const url = URL.parse(address);
    const port = Number(url?.port || defaultPort);
    if (!url || !allowed.includes(`${url.hostname}:${port}`)) return undefined;
    return { host: url.hostname.replace(/^\[|\]$/g, ""), port, url };
  };
  const refusal = "Not a registry that Docket allows";

  const server = http.createServer((request, response) => {
    const target = request.url?.startsWith("http://") && admit(request.url, 80);
    if (!target) return void response.writeHead(403, refusal).end();
    const { host, port, url } = target;
    const headers = { ...request.headers, host: url.host };
    const upstream = http.request({
      host,
      port,
      path: url.pathname + url.search,
      method: request.method,
      headers,
    });
    upstream.on("response", (answer) => {
      answer.on("error", () => response.destroy());
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers));
    });
    upstream.on("error", () => (response.headersSent ? response.destroy() : response.writeHead(502).end()));
    request.pipe(upstream);
  });

  server.on("connect", (request, client: Duplex, early: Buffer) => {
    client.on("error", () => {});
    const target = admit(`tunnel://${request.url?.toLowerCase()}`, 443);
    if (!target) return void client.end(`HTTP/1.1 403 ${refusal}\r\nContent-Length: 0\r\n\r\n`);
    const unreachable = () => client.end("HTTP/1.1 502 Host cannot be reached\r\nContent-Length: 0\r\n\r\n");
    const upstream = net.connect({ host: target.host, port: target.port, noDelay: true }, () => {
      upstream.off("error", unreachable).on("error", () => client.destroy());
      client.write("HTTP/1.1 200 Connected\r\n\r\n");
      upstream.write(early);
      client.pipe(upstream).pipe(client);
    });
    upstream.on("error", unreachable);
    client.on("close", () => upstream.destroy());
  });

  server.listen(socketPath, () => console.log("listening"));
}
