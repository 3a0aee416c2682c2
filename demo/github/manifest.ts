/** GitHub's manifest flow. The stand-in has room for one App, so a new one replaces the old. */
import { z } from "zod";
import { account } from "./records.ts";
import { found, Refusal } from "./refusal.ts";
import { appJson, EVENT_PERMISSIONS } from "./shapes/repos.ts";
import { appIdOf, newKeys, newSecrets, secret } from "./site.ts";
import type { Account, Site } from "./state.ts";
import { isLoopback } from "./webhooks.ts";

const hookUrl = z
  .url()
  .refine(
    (url) => !isLoopback(url),
    "Hook url is not supported because it isn't reachable over the public Internet",
  );

const permissionFor: Record<string, string> = EVENT_PERMISSIONS;

const schema = z
  .strictObject({
    name: z.string().max(34).default(""),
    url: z.url(),
    description: z.string().optional(),
    hook_attributes: z.strictObject({ url: hookUrl, active: z.boolean().default(true) }).optional(),
    redirect_url: z.url().optional(),
    callback_urls: z.array(z.url()).max(10).default([]),
    setup_url: z.url().optional(),
    setup_on_update: z.boolean().optional(),
    request_oauth_on_install: z.boolean().optional(),
    public: z.boolean().optional(),
    default_events: z.array(z.string()).default([]),
    default_permissions: z.record(z.string(), z.enum(["read", "write"])).default({}),
  })
  .refine(
    (manifest) =>
      manifest.default_events.every((event) => manifest.default_permissions[permissionFor[event] ?? ""]),
    "Default events are not supported by permissions",
  );

type Registration = { code: string; expiresAt: number; setupUrl?: string; callbackUrls: string[] };

/** For each site whose App came from a manifest. */
export const registrations = new WeakMap<Site, Registration>();

export function parseManifest(text: string) {
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    const message = error instanceof z.ZodError ? z.prettifyError(error) : "It is not JSON.";
    throw new Refusal(422, "Invalid GitHub App configuration", [
      { resource: "App", code: "custom", message },
    ]);
  }
}

/** Gives the code that `convert` takes, once, within the hour. */
export function register(site: Site, owner: Account, manifest: z.output<typeof schema>): string {
  const slug = manifest.name.toLowerCase().replace(/[^a-z\d]+/g, "-");
  const bot = account(site, `${slug}[bot]`);
  const permissions = { metadata: "read", ...manifest.default_permissions };
  Object.assign(site.app, { id: appIdOf(bot), slug, owner, bot, permissions, ...newKeys(), ...newSecrets() });

  site.installations = [];
  for (const repo of site.repos) repo.installation = undefined;
  site.webhooks.deliveries.length = 0;
  site.webhooks.url = manifest.hook_attributes?.url;
  site.webhooks.events = manifest.hook_attributes?.active ? manifest.default_events : [];

  const code = secret();
  const { setup_url: setupUrl, callback_urls: callbackUrls } = manifest;
  registrations.set(site, { code, expiresAt: Date.now() + 3_600_000, setupUrl, callbackUrls });
  return code;
}

export function convert(site: Site, code: string) {
  const { app } = site;
  const registration = registrations.get(site);
  const isGood = registration?.code === code && registration.expiresAt > Date.now();
  found(isGood ? registration : null).expiresAt = 0;
  return {
    ...appJson(site, app.bot),
    client_secret: app.clientSecret,
    webhook_secret: app.webhookSecret,
    pem: app.privateKey,
  };
}
