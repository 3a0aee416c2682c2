import { createHmac, timingSafeEqual } from "node:crypto";
import { deliveries } from "#db/schema.ts";
import type { Docket } from "#lib/runtime.ts";

/** GitHub sends nothing larger. */
const maxBodyBytes = 25 * 1024 * 1024;

const answer = (status: number, message: string) => Response.json({ message }, { status });

/** Checks a delivery and stores it. The work happens later. */
export async function receiveWebhook(
  { env, db }: Pick<Docket, "env" | "db">,
  request: Request,
): Promise<Response> {
  const secret = env.GITHUB_WEBHOOK_SECRET;
  if (!secret) return answer(401, "GITHUB_WEBHOOK_SECRET is not set, so every delivery is refused.");
  const signature = request.headers.get("x-hub-signature-256");
  if (!signature) return answer(401, "The X-Hub-Signature-256 header is missing.");
  const body = await readBody(request);
  if (!body) return answer(413, "The body is larger than 25 MB.");
  if (!isSigned(body, signature, secret)) return answer(401, "The signature does not match the body.");

  const guid = request.headers.get("x-github-delivery");
  const event = request.headers.get("x-github-event");
  if (!guid || !event) return answer(400, "The X-GitHub-Delivery and X-GitHub-Event headers are required.");
  if (!isJsonObject(body))
    return answer(400, "The body is not a JSON object. Set the webhook's content type to JSON.");

  const stored = await db
    .insert(deliveries)
    .values({ guid, event, body })
    .onConflictDoNothing()
    .returning({ id: deliveries.id });
  return stored.length ? answer(202, "Stored.") : answer(200, "This delivery is already stored.");
}

async function readBody(request: Request): Promise<Buffer | undefined> {
  if (Number(request.headers.get("content-length")) > maxBodyBytes) return;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of request.body ?? []) {
    size += chunk.length;
    if (size > maxBodyBytes) return;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function isSigned(body: Buffer, signature: string, secret: string): boolean {
  const expected = Buffer.from(`sha256=${createHmac("sha256", secret).update(body).digest("hex")}`);
  const given = Buffer.from(signature);
  return given.length === expected.length && timingSafeEqual(given, expected);
}

function isJsonObject(body: Buffer): boolean {
  try {
    return JSON.parse(body.toString())?.constructor === Object;
  } catch {
    return false;
  }
}
