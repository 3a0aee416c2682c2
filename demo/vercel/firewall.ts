/**
 * A machine's way out. Vercel's firewall is transparent, reads the name in a TLS greeting, and ends TLS
 * for a domain with rules. This one is an HTTP proxy, and applies rules to plain HTTP alone.
 */
import { createServer, type IncomingMessage, request as send } from "node:http";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { z } from "zod";

const rule = z.object({
  match: z
    .strictObject({ method: z.array(z.string()), path: z.strictObject({ exact: z.string() }) })
    .optional(),
  transform: z.array(z.object({ headers: z.record(z.string(), z.string()) })).optional(),
  response: z.object({ statusCode: z.number() }).optional(),
});

/** The parts of a policy that are modelled. Any other is refused, not ignored. */
export const policySchema = z.union([
  z.strictObject({ mode: z.enum(["allow-all", "deny-all"]) }),
  z.strictObject({ allow: z.union([z.array(z.string()), z.record(z.string(), z.array(rule))]) }),
]);

export type Policy = z.output<typeof policySchema>;

/** Undefined for a host that is not allowed. */
function rulesFor(policy: Policy, host: string): z.output<typeof rule>[] | undefined {
  if ("mode" in policy) return policy.mode === "allow-all" ? [] : undefined;
  const covers = (domain: string) =>
    domain.startsWith("*") ? host.endsWith(domain.slice(1)) : host === domain;
  if (Array.isArray(policy.allow)) return policy.allow.some(covers) ? [] : undefined;
  return Object.entries(policy.allow).find(([domain]) => covers(domain))?.[1];
}

/** `policy` is read at each request, as it can change while a machine runs. */
export function firewall(policy: () => Policy) {
  const server = createServer((request, response) => {
    const url = URL.parse(request.url ?? "");
    const rules = url && rulesFor(policy(), url.hostname);
    if (!url || !rules) return void request.socket.destroy();
    const first = rules.find(
      ({ match }) =>
        !match || (match.method.includes(`${request.method}`) && match.path.exact === url.pathname),
    );
    if (first?.response) return void response.writeHead(first.response.statusCode).end();
    const headers = Object.assign({}, request.headers, ...(first?.transform ?? []).map((one) => one.headers));
    const upstream = send(url, { method: request.method, headers }, (answer: IncomingMessage) =>
      pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.headers), () => {}),
    );
    request.pipe(upstream).on("error", () => response.destroy());
  });

  return server.on("connect", (request, client) => {
    const url = URL.parse(`tunnel://${request.url}`);
    if (!url || rulesFor(policy(), url.hostname)?.length !== 0) return void client.destroy();
    const upstream = connect({ host: url.hostname, port: Number(url.port), noDelay: true });
    client.write("HTTP/1.1 200 Connected\r\n\r\n");
    pipeline(client, upstream, client, () => {});
  });
}
