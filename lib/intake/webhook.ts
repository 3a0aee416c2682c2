import { createHmac, timingSafeEqual } from "node:crypto";
import { log, messageOf } from "#lib/config/log.ts";
import { readOnlyReason } from "#lib/config/preview.ts";
import { readBody } from "#lib/limits/bodies.ts";
import type { Docket } from "#lib/runtime.ts";
import { storeDelivery } from "./store.ts";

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
  if (body instanceof Response) return body;
  if (!isSigned(body, signature, secret)) return answer(401, "The signature does not match the body.");

  const readOnly = readOnlyReason(env);
  if (readOnly) return answer(503, readOnly);

  const guid = request.headers.get("x-github-delivery");
  const event = request.headers.get("x-github-event");
  if (!guid || !event) return answer(400, "The X-GitHub-Delivery and X-GitHub-Event headers are required.");
  const payload = parseObject(body);
  if (!payload) return answer(400, "The body is not a JSON object. Set the webhook's content type to JSON.");

  try {
    const isNew = await storeDelivery(db, { guid, event, body }, payload);
    return isNew ? answer(202, "Stored.") : answer(200, "This delivery is already stored.");
  } catch (err) {
    log.error({ err, delivery: guid }, "A delivery could not be stored");
    return answer(503, `Not stored, and Docket will fetch it later. ${messageOf(err)}`);
  }
}

function isSigned(body: Buffer, signature: string, secret: string): boolean {
  const expected = Buffer.from(`sha256=${createHmac("sha256", secret).update(body).digest("hex")}`);
  const given = Buffer.from(signature);
  return given.length === expected.length && timingSafeEqual(given, expected);
}

function parseObject(body: Buffer): object | undefined {
  try {
    const value = JSON.parse(body.toString());
    return value?.constructor === Object ? value : undefined;
  } catch {
    return undefined;
  }
}
