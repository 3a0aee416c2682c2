/** The built server while strangers flood its webhook and its board, and GitHub keeps delivering. Run `next build` first. */
import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { execa } from "execa";
import { runDocket } from "../e2e/server.ts";
import { inScratch, report } from "./compare.ts";

const secret = "a secret for this benchmark";
const largest = Buffer.alloc(25 * 1024 * 1024);

async function statusOf(url: string, headers: Record<string, string>, body?: Buffer): Promise<string> {
  const sent = request(url, { method: body ? "POST" : "GET", headers, agent: false }).on("error", () => {});
  // A refusal can close the connection while the body is still being written.
  sent.on("socket", (socket) => socket.on("error", () => {}));
  const [response] = await once(sent.end(body), "response").catch(() => []);
  if (!response) return "closed";
  await text(response).catch(() => {});
  sent.destroy();
  return `${response.statusCode}`;
}

const tally = (statuses: string[]) =>
  [...Map.groupBy(statuses.toSorted(), String)]
    .map(([status, all]) => `${all.length} × ${status}`)
    .join(", ");

await inScratch(async (folder) => {
  const docket = await runDocket("start", { DOCKET_DATA_DIR: folder, GITHUB_WEBHOOK_SECRET: secret });
  await using _ = { [Symbol.asyncDispose]: docket.stop };
  const { stdout: pid } = await execa`pgrep -n -P ${process.pid}`;
  const mebibytes = (field: string) =>
    Number(readFileSync(`/proc/${pid}/status`, "utf8").match(`${field}:\\s*(\\d+)`)?.[1]) >> 10;
  const webhook = `${docket.url}/api/github/webhook`;
  const signed = {
    "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update("{}").digest("hex")}`,
    "x-github-event": "star",
  };
  const deliver = (from: Record<string, string>) =>
    statusOf(webhook, { ...from, ...signed, "x-github-delivery": randomUUID() }, Buffer.from("{}"));
  await deliver({});

  let floods = 0;
  async function flood(name: string, count: number, url: string, body?: Buffer) {
    const stranger = { "x-forwarded-for": `203.0.113.${++floods}`, "x-hub-signature-256": "sha256=0" };
    writeFileSync(`/proc/${pid}/clear_refs`, "5");
    const before = mebibytes("VmRSS");
    const answers = Promise.all(Array.from({ length: count }, () => statusOf(url, stranger, body)));
    const delivered = [];
    while (delivered.length < 20) delivered.push(await deliver(stranger));
    return [
      `${count} ${name}`,
      tally(await answers),
      tally(delivered),
      `${before} MiB`,
      `${mebibytes("VmHWM")} MiB`,
    ];
  }
  report(
    ["At once, from one address", "Answers", "Signed deliveries from it meanwhile", "Memory before", "Peak"],
    [
      await flood("forged bodies of 25 MB", 20, webhook, largest),
      await flood("forged bodies of 25 MB", 200, webhook, largest),
      await flood("small forged bodies", 700, webhook, Buffer.from("{}")),
      await flood("reads of `/api/cases`", 700, `${docket.url}/api/cases`),
    ],
  );
});
