/** What Docket's own server does with a request before Next.js sees it, as Vercel's edge does there. */
import type { IncomingMessage, RequestListener } from "node:http";
import { clientFinder } from "./client.ts";
import { clientHeader, overLimit, type Refusal } from "./requests.ts";

const maxBodyBytes = 1024 * 1024;

const webhook = /^\/api\/github\/webhook(\?|$)/;
const inngest = /^\/api\/inngest(\?|$)/;
const builtFile = /^\/_next\/static(\/[\w~-][\w.~-]*)+$/;

/** `proxies` is `DOCKET_PROXIES`. */
export function gate(handle: RequestListener, proxies?: string): RequestListener {
  const clientOf = clientFinder(proxies);
  return (request, response) => {
    const { headers, socket } = request;
    const client = clientOf(socket.remoteAddress ?? "", headers["x-forwarded-for"]?.toString());
    if (client) headers[clientHeader] = client;
    else delete headers[clientHeader];

    const refusal = refusalOf(request, client);
    if (!refusal) return handle(request, response);
    response.writeHead(refusal.status, { ...refusal.headers, "content-type": "application/json" });
    response.end(JSON.stringify({ error: refusal.error }));
  };
}

function refusalOf({ method, url = "", headers }: IncomingMessage, client?: string): Refusal | undefined {
  // These routes count what fails their signature, and the webhook limits its own body.
  const isSigned = method === "POST" && (webhook.test(url) || inngest.test(url));
  if (isSigned && webhook.test(url)) return;
  // Next.js, Auth.js and Inngest each read a body into memory before they ask who sent it.
  if (headers["transfer-encoding"]) return { status: 411, error: "Send the body with a Content-Length." };
  if (Number(headers["content-length"]) > maxBodyBytes)
    return { status: 413, error: "The body is larger than 1 MB." };
  return isSigned || builtFile.test(url) ? undefined : overLimit(client);
}
