/** The operator's settings, from the environment. */
import { resolve } from "node:path";
import { z } from "zod";

const optional = z.string().optional();
const dollars = z.coerce.number().nonnegative();

const schema = z.object({
  DATABASE_URL: optional,
  GITHUB_APP_ID: optional,
  GITHUB_APP_PRIVATE_KEY: optional,
  GITHUB_WEBHOOK_SECRET: optional,
  GITHUB_CLIENT_ID: optional,
  GITHUB_CLIENT_SECRET: optional,
  GITHUB_API_URL: z
    .url()
    .default("https://api.github.com")
    .transform((url) => url.replace(/\/+$/, "")),
  AUTH_SECRET: optional,
  INNGEST_EVENT_KEY: optional,
  INNGEST_SIGNING_KEY: optional,
  INNGEST_BASE_URL: z.url().optional(),
  VERCEL: optional,
  DOCKET_OWNERS: optional.transform((owners) => owners?.toLowerCase().match(/[^\s,]+/g) ?? undefined),
  DOCKET_DATA_DIR: z
    .string()
    .default(".docket")
    .transform((path) => resolve(path)),
  DOCKET_MODEL: optional,
  DOCKET_TRIAGE_MODEL: optional,
  DOCKET_MODEL_BASE_URL: z.url().optional(),
  DOCKET_MODEL_API_KEY: optional,
  DOCKET_FALLBACK_INPUT_PRICE: dollars.default(10),
  DOCKET_FALLBACK_OUTPUT_PRICE: dollars.default(50),
  DOCKET_SANDBOX_MINUTE_PRICE: dollars.default(0),
  DOCKET_CONCURRENCY: z.coerce.number().int().positive().default(4),
  /** Shown at the top of every page. */
  DOCKET_BANNER: optional,
  DOCKET_BANNER_URL: z.url().optional(),
});

export type Env = z.output<typeof schema> & {
  /** All of them as they were given, for the parts that name their own. */
  variables: Record<string, string | undefined>;
};

export function readEnv(variables: Record<string, string | undefined> = process.env): Env {
  const set = Object.entries(variables).filter(([, value]) => value !== "");
  const result = schema.safeParse(Object.fromEntries(set));
  if (result.success) return { ...result.data, variables: Object.fromEntries(set) };
  const problems = result.error.issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`);
  throw new Error(`Correct these environment variables. ${problems.join("; ")}`);
}
