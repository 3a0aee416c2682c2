import type { LookupAddress } from "node:dns";
import type { LookupFunction } from "node:net";
import type { Duplex } from "node:stream";

/**
 * An HTTP proxy on a Unix socket that reaches only the given `host:port` pairs, and `ifPublic` only at
 * public addresses. Its source text is run by `node -e`, which works from any bundle, so it must use
 * nothing from outside its own body.
 */
export function serveProxy(folder: string, allowed: string[], ifPublic: string[]): void {
  const http = process.getBuiltinModule("node:http");
  const net = process.getBuiltinModule("node:net");
  const fs = process.getBuiltinModule("node:fs");

  // Package managers report a proxy's answer badly or not at all, so the install's log gets these.
  const reported = new Set<string>();
  const report = (line: string) => {
    if (reported.size < 10 && !reported.has(line)) fs.appendFileSync(`${folder}/log`, `${line}\n`);
    if (reported.size < 10) reported.add(line);
  };

  // An install opens thousands of connections, and a resolver that drops one query stalls it for seconds.
  const addresses = new Map<string, Promise<LookupAddress[]>>();
  const lookup: LookupFunction = (host, _options, answer) => {
    const found =
      addresses.get(host) ?? process.getBuiltinModule("node:dns").promises.lookup(host, { all: true });
    addresses.set(host, found);
    found.then(
      (all) => answer(null, all),
      (error) => {
        addresses.delete(host);
        answer(error, []);
      },
    );
  };
  const blockList = new net.BlockList();
  const privateRanges =
    "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.168.0.0/16 ::/127 fc00::/7 fe80::/10";
  for (const [address = "", bits] of privateRanges.split(" ").map((range) => range.split("/")))
    blockList.addSubnet(address, Number(bits), net.isIPv6(address) ? "ipv6" : "ipv4");
  const dialling = (name: string) => {
    return { lookup, autoSelectFamily: true, noDelay: true, ...(!allowed.includes(name) && { blockList }) };
  };
  const reportFailure = (name: string, { code }: NodeJS.ErrnoException) =>
    report(
      code === "ERR_IP_BLOCKED"
        ? `Docket refused a connection to ${name}, a private address that is not in DOCKET_PRIVATE_REGISTRIES.`
        : `Docket could not reach ${name}.`,
    );

  const admit = (address: string, defaultPort: number) => {
    const url = URL.parse(address);
    const port = Number(url?.port || defaultPort);
    if (!url) return undefined;
    const name = `${url.hostname}:${port}`;
    if ([...allowed, ...ifPublic].includes(name))
      return { host: url.hostname.replace(/^\[|\]$/g, ""), port, url, name };
    report(`Docket refused a connection to ${name.slice(0, 200)}, which is not an allowed registry.`);
    return undefined;
  };
  const refusal = "Not a registry that Docket allows";

  const server = http.createServer((request, response) => {
    const target = request.url?.startsWith("http://") && admit(request.url, 80);
    if (!target) return void response.writeHead(403, refusal).end();
    const { host, port, url } = target;
    const headers = { ...request.headers, host: url.host };
    const upstream = http.request({
      ...dialling(target.name),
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
    upstream.on("error", (error) => reportFailure(target.name, error));
    request.pipe(upstream);
  });

  server.on("connect", (request, client: Duplex, early: Buffer) => {
    client.on("error", () => {});
    const target = admit(`tunnel://${request.url?.toLowerCase()}`, 443);
    if (!target) return void client.end(`HTTP/1.1 403 ${refusal}\r\nContent-Length: 0\r\n\r\n`);
    const unreachable = (error: Error) => {
      reportFailure(target.name, error);
      client.end("HTTP/1.1 502 Host cannot be reached\r\nContent-Length: 0\r\n\r\n");
    };
    const upstream = net.connect({ ...dialling(target.name), host: target.host, port: target.port }, () => {
      upstream.off("error", unreachable).on("error", () => client.destroy());
      client.write("HTTP/1.1 200 Connected\r\n\r\n");
      upstream.write(early);
      client.pipe(upstream).pipe(client);
    });
    upstream.on("error", unreachable);
    client.on("close", () => upstream.destroy());
  });

  server.listen(`${folder}/proxy.sock`, () => console.log("listening"));
}
