import { generateKeyPairSync, randomBytes } from "node:crypto";
import { account } from "./records.ts";
import type { App, Grant, Site } from "./state.ts";
import { Webhooks } from "./webhooks.ts";

export const secret = (bytes = 20) => randomBytes(bytes).toString("hex");

export const newKeys = () =>
  generateKeyPairSync("rsa", {
    modulusLength: 2048,
    publicKeyEncoding: { type: "spki", format: "pem" },
    privateKeyEncoding: { type: "pkcs1", format: "pem" },
  });

export const newSecrets = () => ({
  webhookSecret: secret(),
  clientId: `Iv23${secret(8)}`,
  clientSecret: secret(),
});

// Making a key is the slowest part of starting, so a process makes one.
let keys: ReturnType<typeof newKeys> | undefined;

export function createSite(options: { directory: string; webhookUrl?: string; consoleUrl?: string }): Site {
  keys ??= newKeys();
  const accounts: Site["accounts"] = new Map();
  for (const login of ["maintainer", "reporter", "triager", "outsider"]) account({ accounts }, login);
  const bot = account({ accounts }, "docket-demo[bot]");
  const app: App = {
    id: appIdOf(bot),
    slug: "docket-demo",
    owner: account({ accounts }, "demo-org", "Organization"),
    bot,
    permissions: {
      metadata: "read",
      contents: "write",
      issues: "write",
      pull_requests: "write",
      checks: "write",
      actions: "write",
      statuses: "read",
      deployments: "read",
    },
    ...keys,
    ...newSecrets(),
  };
  const { directory, consoleUrl } = options;
  const webhooks = new Webhooks(app, options.webhookUrl);
  return {
    url: "",
    consoleUrl,
    directory,
    app,
    accounts,
    installations: [],
    repos: [],
    tokens: new Map(),
    webhooks,
  };
}

/** An App's id is not its bot's id, so code that confuses the two fails here too. */
export function appIdOf(bot: { id: number; login: string }): number {
  return bot.login === "github-actions[bot]" ? 15368 : bot.id % 1_000_000_000;
}

export function issueToken(site: Site, prefix: string, grant: Grant, bytes = 18): string {
  const token = `${prefix}_${secret(bytes)}`;
  site.tokens.set(token, grant);
  return token;
}
