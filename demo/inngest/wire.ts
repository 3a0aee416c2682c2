/** The signed requests that an Inngest server makes to an app, and what it reads of the answers. */
import { createHmac } from "node:crypto";
import { z } from "zod";

export const keys = { INNGEST_EVENT_KEY: "stand-in-events", INNGEST_SIGNING_KEY: "0123456789abcdef" };

export type App = (request: Request) => Promise<Response>;

const address = "http://localhost/api/inngest";

/** The signature covers the JSON with its keys in order. */
const sortKeys = (_: string, value: unknown) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)))
    : value;

export function signed(
  method: string,
  url: string,
  payload: object,
  more: Record<string, string> = {},
): Request {
  const [body, time] = [JSON.stringify(payload, sortKeys), `${Math.round(Date.now() / 1000)}`];
  const signature = createHmac("sha256", keys.INNGEST_SIGNING_KEY).update(body).update(time).digest("hex");
  const headers = { host: "localhost", "content-type": "application/json", ...more };
  return new Request(url, {
    method,
    body,
    headers: { ...headers, "x-inngest-signature": `t=${time}&s=${signature}` },
  });
}

/** Strict, so that flow control which the stand-in does not model is refused and not ignored. */
const functionSchema = z.strictObject({
  id: z.string(),
  name: z.string(),
  triggers: z.array(z.strictObject({ event: z.string().optional(), cron: z.string().optional() })),
  concurrency: z
    .array(
      z.strictObject({
        key: z
          .string()
          .regex(/^event(\.\w+)+$/)
          .optional(),
        limit: z.number(),
      }),
    )
    .default([]),
  steps: z.object({
    step: z.object({
      runtime: z.object({ url: z.url() }),
      retries: z.object({ attempts: z.number() }).default({ attempts: 4 }),
    }),
  }),
});

export type Served = z.output<typeof functionSchema>;

export const appSchema = z.object({ functions: z.array(functionSchema) });

/** Inngest's cloud reads the functions from the answer. A self-hosted server is sent them separately. */
export async function askToSync(app: App, kind: "cloud" | "self-hosted"): Promise<unknown> {
  const headers: Record<string, string> = kind === "cloud" ? { "x-inngest-sync-kind": "in_band" } : {};
  const response = await app(signed("PUT", address, { url: address }, headers));
  if (!response.ok) throw new Error(`The app refused to sync: ${response.status} ${await response.text()}`);
  return response.json();
}

export const operationsSchema = z.tuple([
  z.object({
    id: z.string(),
    op: z.enum(["StepRun", "StepError", "StepFailed", "Sleep", "RunComplete"]),
    data: z.unknown().optional(),
    error: z.unknown().optional(),
  }),
]);
