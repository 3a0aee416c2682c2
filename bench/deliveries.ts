/** Signed deliveries of an event that Docket stores and then ignores, about the size of GitHub's. */
import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { Agent, request } from "node:http";

const body = JSON.stringify({ action: "created", filler: Array.from({ length: 220 }, () => randomUUID()) });

export function sender(url: string, secret: string) {
  // It lets go of an idle connection before the server does.
  const agent = new Agent({ keepAlive: true, timeout: 2000 });
  const signature = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
  return {
    async send(): Promise<void> {
      const headers = {
        "x-hub-signature-256": signature,
        "x-github-event": "star",
        "x-github-delivery": randomUUID(),
      };
      const [response] = await once(request(url, { method: "POST", agent, headers }).end(body), "response");
      if (response.statusCode !== 202)
        throw new Error(`A delivery was answered with ${response.statusCode}.`);
      await once(response.resume(), "end");
    },
    [Symbol.dispose]: () => agent.destroy(),
  };
}
