import { createHmac } from "node:crypto";
import { expect } from "vitest";
import { deliveries } from "#db/schema.ts";
import { readEnv } from "#lib/config/env.ts";
import { test } from "#testing/docket.ts";
import { receiveWebhook } from "./webhook.ts";

function deliver(docket, body, { secret = docket.env.GITHUB_WEBHOOK_SECRET, ...headers } = {}) {
  const signature = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
  return receiveWebhook(
    docket,
    new Request("http://localhost/", {
      method: "POST",
      body,
      headers: {
        "x-hub-signature-256": signature,
        "x-github-delivery": "one",
        "x-github-event": "issues",
        ...headers,
      },
    }),
  );
}

const answer = async (response) => `${(await response).status} ${(await (await response).json()).message}`;

test("a delivery is checked on its raw bytes and stored once", async ({ docket }) => {
  const body = '{ "title" : "caf\\u00e9 ☕ \\u0000" }\n';
  const statuses = (await Promise.all([deliver(docket, body), deliver(docket, body)])).map(
    ({ status }) => status,
  );
  expect(statuses.sort()).toEqual([200, 202]);
  expect((await docket.db.select().from(deliveries)).map((row) => row.body.toString())).toEqual([body]);

  await docket.settle();
  expect(await docket.outcomes()).toEqual([expect.stringMatching(/^Malformed: .*installation/s)]);
});

test("what is refused gets a clear answer and is not stored", async ({ docket }) => {
  const withoutSecret = { ...docket, env: readEnv({}) };
  expect([
    await answer(deliver(docket, "{}", { secret: "wrong" })),
    await answer(deliver(docket, "{}", { "x-hub-signature-256": "sha256=" })),
    await answer(deliver(withoutSecret, "{}", { secret: "" })),
    await answer(deliver(docket, "payload=%7B%7D")),
    await answer(deliver(docket, "null")),
    await answer(deliver(docket, "{}", { "x-github-delivery": "" })),
    await answer(deliver(docket, Buffer.alloc(26 * 1024 * 1024))),
  ]).toEqual([
    "401 The signature does not match the body.",
    "401 The signature does not match the body.",
    "401 GITHUB_WEBHOOK_SECRET is not set, so every delivery is refused.",
    "400 The body is not a JSON object. Set the webhook's content type to JSON.",
    "400 The body is not a JSON object. Set the webhook's content type to JSON.",
    "400 The X-GitHub-Delivery and X-GitHub-Event headers are required.",
    "413 The body is larger than 25 MB.",
  ]);
  expect(await docket.db.$count(deliveries)).toBe(0);
});
