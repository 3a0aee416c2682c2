/**
 * Run with a small disk as the data folder, first with `fill` and then without. It prints a line of JSON
 * for each thing that it finds.
 */
import { createHmac, randomBytes } from "node:crypto";
import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { probeStorage } from "#db/probe.ts";
import { deliveries } from "#db/schema.ts";
import { readEnv } from "#lib/config/env.ts";
import { messageOf } from "#lib/config/log.ts";
import { receiveWebhook } from "#lib/intake/webhook.ts";
import { openDatabase } from "#lib/runtime.ts";

const env = readEnv({ ...process.env, GITHUB_WEBHOOK_SECRET: "secret" });
const filler = join(env.DOCKET_DATA_DIR, "filler");
rmSync(filler, { force: true });
const { db, close } = await openDatabase(env);
const print = (value) => console.log(JSON.stringify(value));

async function deliver(guid) {
  print(await probeStorage(db).then(() => "healthy", messageOf));
  const body = JSON.stringify({ noise: randomBytes(200_000).toString("base64") });
  const signature = `sha256=${createHmac("sha256", "secret").update(body).digest("hex")}`;
  const headers = { "x-hub-signature-256": signature, "x-github-delivery": guid, "x-github-event": "star" };
  const response = await receiveWebhook(
    { env, db },
    new Request("http://localhost/", { method: "POST", headers, body }),
  );
  print(`${response.status} ${(await response.json()).message}`);
}

function fill() {
  try {
    for (;;) appendFileSync(filler, Buffer.alloc(2 ** 16));
  } catch {}
}

if (process.argv[2] === "fill") {
  await deliver("before");
  fill();
  await deliver("while full");
  rmSync(filler);
  await deliver("with room again");
  fill();
  // No table grows, so it is the write-ahead log that meets the full disk.
  await db.execute("select pg_logical_emit_message(true, 'test', repeat('x', 50000000))");
}
print((await db.select().from(deliveries).orderBy(deliveries.id)).map(({ guid }) => guid));
await close();
