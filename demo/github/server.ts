import { Hono } from "hono";
import { TrieRouter } from "hono/router/trie-router";
import { listen } from "#demo/listen.ts";
import { graphqlApi } from "./api/graphql.ts";
import type { SiteEnv } from "./api/http.ts";
import { restApi } from "./api/rest.ts";
import { GIT_PATHS, smartHttp } from "./api/smart-http.ts";
import { createTraffic } from "./api/traffic.ts";
import { downloadLog } from "./api/workflows.ts";
import { type RepoOptions, seedRepo } from "./handles/repo.ts";
import { appPages } from "./pages/apps.ts";
import { oauth } from "./pages/oauth.ts";
import { pages } from "./pages/routes.ts";
import { account } from "./records.ts";
import { found } from "./refusal.ts";
import { createSite, issueToken } from "./site.ts";
import type { Level } from "./state.ts";
import type { Delivery } from "./webhooks.ts";

export type { IssueHandle } from "./handles/issue.ts";
export type { RepoHandle, RepoOptions } from "./handles/repo.ts";
export type { Delivery } from "./webhooks.ts";

export type StandInGitHub = Awaited<ReturnType<typeof startGitHub>>;

export interface GitHubOptions {
  /** Where the bare repositories go. All other state is in memory. */
  directory: string;
  port?: number;
  webhookUrl?: string;
  consoleUrl?: string;
}

/** A GitHub on loopback, laid out like GitHub Enterprise Server, with one App registered. */
export async function startGitHub(options: GitHubOptions) {
  const site = createSite(options);
  const { app, webhooks } = site;
  const traffic = createTraffic();
  const rateLimit = { perHour: 5000 };

  const routes = new Hono<SiteEnv>({ router: new TrieRouter() });
  routes.use(async (c, next) => {
    // Another name for this address is how a web page would get around the same-origin rule.
    if (!["127.0.0.1", "localhost"].includes(new URL(c.req.url).hostname))
      return c.text("Unknown host.", 421);
    c.set("site", site);
    await next();
  });
  for (const path of ["/api/v3/*", "/api/graphql", "/login/oauth/access_token", ...GIT_PATHS])
    routes.use(path, traffic.middleware);
  routes.route("/api/v3", restApi(rateLimit)).route("/login/oauth", oauth()).route("/", smartHttp);
  routes.route("/api/graphql", graphqlApi(rateLimit));
  routes.get("/_logs/:ticket", downloadLog).route("/", appPages).route("/", pages);

  const server = await listen(routes.fetch, options.port);
  site.url = server.url;

  return {
    url: site.url,
    env: {
      GITHUB_API_URL: `${site.url}/api/v3`,
      GITHUB_APP_ID: String(app.id),
      GITHUB_APP_PRIVATE_KEY: app.privateKey,
      GITHUB_WEBHOOK_SECRET: app.webhookSecret,
      GITHUB_CLIENT_ID: app.clientId,
      GITHUB_CLIENT_SECRET: app.clientSecret,
    },
    get webhookUrl() {
      return webhooks.url;
    },
    set webhookUrl(url: string | undefined) {
      webhooks.url = url;
    },

    createRepo: (repo: RepoOptions) => seedRepo(site, repo),
    /** Makes the account, if there is none. */
    accountId: (login: string) => account(site, login).id,
    userToken: (login: string) =>
      issueToken(site, "ghp", { kind: "user", account: account(site, login), expiresAt: Infinity }),
    /** Changes the named permissions of the App and its installations. Null takes one away. */
    setAppPermissions(changes: Record<string, Level | null>) {
      for (const [name, level] of Object.entries(changes)) app.permissions[name] = level ?? undefined;
    },
    unsubscribe(event: string) {
      webhooks.events = webhooks.events.filter((each) => each !== event);
    },
    /** Ends every installation token, as an hour's wait would. */
    expireTokens() {
      for (const grant of site.tokens.values()) if (grant.kind === "installation") grant.expiresAt = 0;
    },
    rateLimit,

    requests: traffic.requests,
    /** Applies a fault to the next request that matches, once. */
    intercept: traffic.intercept,
    deliveries: webhooks.deliveries,
    redeliver(guid: string) {
      webhooks.send(
        found(
          webhooks.deliveries.find((each) => each.guid === guid),
          `There is no delivery ${guid}.`,
        ),
      );
      return webhooks.idle();
    },
    /** Tells of every event as it happens, held or not, so that a scripted CI or reviewer can react. */
    watch: (watcher: (delivery: Delivery) => unknown) => void webhooks.watchers.push(watcher),
    holdWebhooks: () => webhooks.hold(),
    /** Sends what `reorder` returns, so it can drop, repeat and shuffle. */
    releaseWebhooks(reorder?: (held: Delivery[]) => Delivery[]) {
      webhooks.release(reorder);
      return webhooks.idle();
    },
    idle: () => webhooks.idle(),
    close() {
      webhooks.close();
      return server.close();
    },
  };
}
