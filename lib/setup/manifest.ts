/** The form that asks GitHub to register Docket's App. It is built in the browser, as its fields change. */
import { needs } from "./permissions.ts";

/** GitHub lists deliveries only for an App that has a webhook URL. No host can ever have this name. */
export const nowhere = "https://docket.invalid/";

const webhookPath = "/api/github/webhook";

export type AppChoices = {
  /** Empty for the visitor's own account. */
  organization: string;
  /** Empty to poll. */
  webhookUrl: string;
};

export type AppContext = {
  /** GitHub's web address. */
  site: string;
  /** Docket's address in this browser. */
  origin: string;
  /** Shows that the answer belongs to this browser's request. */
  state: string;
};

export function registration({ site, origin, state }: AppContext, choices: AppChoices) {
  const organization = choices.organization.trim().replace(/^@/, "");
  const hook = URL.parse(choices.webhookUrl);
  // A tunnel's address is often pasted bare.
  if (hook?.pathname === "/") hook.pathname = webhookPath;
  const origins = new Set([origin, ...(hook?.pathname === webhookPath ? [hook.origin] : [])]);
  const account = organization && `/organizations/${encodeURIComponent(organization)}`;
  return {
    action: `${site}${account}/settings/apps/new?state=${state}${hook ? "" : pollSuffix}`,
    manifest: {
      // Names are unique across GitHub, and at most 34 characters. The next page lets people change it.
      name: `Docket ${organization || state.slice(0, 6)}`.slice(0, 34),
      description: "Takes a bug report to a pull request, with proof.",
      url: origin,
      public: false,
      hook_attributes: { url: hook?.href ?? nowhere },
      redirect_url: `${origin}/api/setup/created`,
      setup_url: `${origin}/setup`,
      callback_urls: [...origins].map((each) => `${each}/api/auth/callback/github`),
      default_permissions: Object.fromEntries(needs.map(({ permission, level }) => [permission, level])),
      default_events: needs.flatMap(({ events }) => events),
    },
  };
}

/** `state` is all that GitHub hands back, so it carries this choice too. */
export const pollSuffix = "-poll";

const privateHost =
  /^(localhost|[^.]+|(127|10|192\.168|172\.(1[6-9]|2\d|3[01]))\.[\d.]+)$|\.(local|localhost|internal|lan)$/;

/** Where GitHub should deliver, if Docket's address looks as if GitHub could reach it. */
export const likelyWebhookUrl = (origin: string) =>
  privateHost.test(new URL(origin).hostname) ? "" : origin + webhookPath;
