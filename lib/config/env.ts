/** The operator's settings, from the environment. */
import { resolve } from "node:path";
import { z } from "zod";

const optional = z.string().optional();
const dollars = z.coerce.number().nonnegative();

const schema = z.object({
  DATABASE_URL: optional,
  /** A WebSocket proxy in front of Postgres, to use Neon's driver away from Neon. */
  DOCKET_NEON_PROXY: z.url({ protocol: /^wss?$/ }).optional(),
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
  AUTH_REDIRECT_PROXY_URL: z.url().optional(),
  INNGEST_EVENT_KEY: optional,
  INNGEST_SIGNING_KEY: optional,
  INNGEST_BASE_URL: z.url().optional(),
  VERCEL: optional,
  VERCEL_ENV: optional,
  DOCKET_SANDBOX: z.enum(["local", "vercel"]).optional(),
  DOCKET_SANDBOX_IMAGE: optional,
  DOCKET_SANDBOX_VCPUS: z.coerce.number().int().min(1).max(32).default(2),
  DOCKET_SANDBOX_CACHE_GB: z.coerce.number().positive().default(20),
  DOCKET_VERCEL_API_URL: z.url().optional(),
  DOCKET_PREVIEW: z.stringbool().default(false),
  DOCKET_PREVIEW_DATABASE: z.literal("own").optional(),
  DOCKET_OWNERS: optional.transform((owners) => owners?.toLowerCase().match(/[^\s,]+/g) ?? undefined),
  /** Ids and not logins, as a renamed account's old login is anyone's to take. */
  DOCKET_OPERATORS: z
    .string()
    .regex(/^[\d\s,]+$/, "expected GitHub's numeric account ids, which `gh api users/LOGIN --jq .id` prints")
    .transform((ids) => ids.match(/\d+/g)?.map(Number))
    .optional(),
  DOCKET_DATA_DIR: z
    .string()
    .default(".docket")
    .transform((path) => resolve(path)),
  DOCKET_DRY_RUN: z.enum(["true", "false"]).optional(),
  DOCKET_WEBHOOKS: z.literal("poll").optional(),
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

const previewBanner =
  "This is a preview of Docket. It runs no jobs, starts no sandbox, and changes nothing on GitHub or in a connector.";

export type Env = z.output<typeof schema> & {
  /** Whether this is a trial deployment of Docket itself, which may hold a copy of production's data. */
  isPreview: boolean;
  /** All of them as they were given, for the parts that name their own. */
  variables: Record<string, string | undefined>;
};

export function readEnv(variables: Record<string, string | undefined> = process.env): Env {
  const set = Object.entries(variables).filter(([, value]) => value !== "");
  const result = schema.safeParse(Object.fromEntries(set));
  if (result.success) {
    const { DOCKET_PREVIEW, VERCEL_ENV = "production", DOCKET_BANNER } = result.data;
    const isPreview = DOCKET_PREVIEW || VERCEL_ENV !== "production";
    return {
      ...result.data,
      isPreview,
      DOCKET_BANNER: isPreview ? `${previewBanner} ${DOCKET_BANNER ?? ""}`.trim() : DOCKET_BANNER,
      variables: Object.fromEntries(set),
    };
  }
  const problems = result.error.issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`);
  throw new Error(`Correct these environment variables. ${problems.join("; ")}`);
}
