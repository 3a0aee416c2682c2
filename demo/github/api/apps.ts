import { type Context, Hono } from "hono";
import { createMiddleware } from "hono/factory";
import { z } from "zod";
import { reposOf } from "#demo/github/actions/repos.ts";
import { convert } from "#demo/github/manifest.ts";
import { findRepo, sameName, timestamp } from "#demo/github/records.ts";
import { found, Refusal } from "#demo/github/refusal.ts";
import { appJson, installationJson, repoJson } from "#demo/github/shapes/repos.ts";
import { issueToken } from "#demo/github/site.ts";
import type { Installation, Site } from "#demo/github/state.ts";
import { allows, covers } from "./access.ts";
import { byId, input, link, page, pageSize, type SiteEnv } from "./http.ts";

export const apps = new Hono<SiteEnv>();

const asApp = createMiddleware<SiteEnv>(async (c, next) => {
  if (c.var.grant.kind !== "app") throw new Refusal(401, "A JSON web token could not be decoded");
  await next();
});
apps.use("/app/*", asApp);

const subscribedJson = (site: Site, installation: Installation) => ({
  ...installationJson(site, installation),
  events: site.webhooks.events,
});

apps.post("/app-manifests/:code/conversions", (c) => c.json(convert(c.var.site, c.req.param("code")), 201));

apps.get("/app", (c) => {
  const { site } = c.var;
  return c.json({
    ...appJson(site, site.app.bot),
    events: site.webhooks.events,
    installations_count: site.installations.length,
  });
});

apps.get("/app/installations", (c) =>
  c.json(page(c, c.var.site.installations).map((each) => subscribedJson(c.var.site, each))),
);

apps.get("/app/installations/:id", (c) =>
  c.json(subscribedJson(c.var.site, byId(c, c.var.site.installations))),
);

apps.on("GET", ["/repos/:owner/:name/installation", "/repositories/:id/installation"], asApp, (c) => {
  const { site } = c.var;
  const { owner, name, id } = c.req.param() as Record<string, string>;
  const repo = id ? site.repos.find((each) => each.id === Number(id)) : findRepo(site, `${owner}/${name}`);
  return c.json(subscribedJson(site, found(repo?.installation)));
});

const narrowing = z.object({
  repository_ids: z.array(z.number()).max(500).default([]),
  repositories: z.array(z.string()).max(500).default([]),
  permissions: z.record(z.string(), z.enum(["read", "write"])).default({}),
});

apps.post("/app/installations/:id/access_tokens", async (c) => {
  const { site } = c.var;
  const installation = byId(c, site.installations);
  const asked = await input(c, narrowing);
  const repos = [...asked.repository_ids, ...asked.repositories].map((key) =>
    found(
      reposOf(site, installation).find((repo) =>
        typeof key === "number" ? repo.id === key : sameName(repo.name, key),
      ),
      "There is at least one repository that does not exist or is not accessible to the parent installation.",
      422,
    ),
  );
  const wanted = Object.entries(asked.permissions);
  if (!wanted.every(([name, level]) => allows(site.app.permissions, name, level))) {
    throw new Refusal(422, "The permissions requested are not granted to this installation.");
  }
  const permissions = {
    metadata: "read" as const,
    ...(wanted.length ? asked.permissions : site.app.permissions),
  };
  const repositoryIds = repos.length ? repos.map((repo) => repo.id) : null;
  const expiresAt = Date.now() + 3_600_000;
  const grant = { kind: "installation" as const, installation, repositoryIds, permissions, expiresAt };
  return c.json(
    {
      // Far longer than the 40 characters of older tokens, as GitHub's now are.
      token: issueToken(site, `ghs_${site.app.id}`, grant, 120),
      expires_at: timestamp(expiresAt),
      permissions,
      repository_selection: "selected",
      repositories: repositoryIds ? repos.map(repoJson) : undefined,
    },
    201,
  );
});

apps.get("/installation/repositories", (c) => {
  const { site, grant } = c.var;
  if (grant.kind !== "installation")
    throw new Refusal(403, "You must authenticate with an installation access token.");
  const repos = site.repos.filter((repo) => covers(grant, repo));
  return c.json({
    total_count: repos.length,
    repository_selection: "selected",
    repositories: page(c, repos).map(repoJson),
  });
});

apps.get("/app/hook/config", (c) =>
  c.json({ url: c.var.site.webhooks.url, content_type: "json", secret: "********", insecure_ssl: "0" }),
);

const attemptsOf = (site: Site) =>
  site.webhooks.deliveries
    .flatMap((delivery) => delivery.attempts.map((attempt, index) => ({ ...attempt, delivery, index })))
    .sort((a, b) => Number(a.id - b.id));

const OUTCOMES: Record<string, (status: number) => boolean> = {
  success: (status) => status >= 200 && status < 400,
  failure: (status) => status >= 400,
};

type Attempt = ReturnType<typeof attemptsOf>[number];

const attemptJson = ({ id, status, at, delivery, index }: Attempt) => ({
  id: String(id),
  guid: delivery.guid,
  delivered_at: at,
  redelivery: index > 0,
  status:
    status === 0 ? "failed to connect to host" : status < 300 ? "OK" : `Invalid HTTP Response: ${status}`,
  status_code: status,
  event: delivery.event,
  action: delivery.action,
  installation_id: delivery.installationId,
  repository_id: delivery.repositoryId,
});

/** The ids go out as bare numbers, with more digits than a double holds. */
function withLongIds(c: Context, value: object) {
  const json = JSON.stringify(value).replace(/"id":"(\d+)","guid"/g, '"id":$1,"guid"');
  return c.body(json, 200, { "content-type": "application/json; charset=utf-8" });
}

const attemptOf = (c: Context<SiteEnv>) =>
  found(attemptsOf(c.var.site).find(({ id }) => String(id) === c.req.param("id")));

apps.get("/app/hook/deliveries", (c) => {
  const all = attemptsOf(c.var.site).filter(
    ({ status }) => OUTCOMES[c.req.query("status") ?? ""]?.(status) ?? true,
  );
  const end = Number(c.req.query("cursor") ?? all.length);
  const start = Math.max(end - pageSize(c), 0);
  if (start > 0) link(c, "next", "cursor", start);
  return withLongIds(c, all.slice(start, end).map(attemptJson).reverse());
});

apps.get("/app/hook/deliveries/:id", (c) => {
  const attempt = attemptOf(c);
  const { guid, event, body } = attempt.delivery;
  return withLongIds(c, {
    ...attemptJson(attempt),
    request: { headers: { "X-GitHub-Delivery": guid, "X-GitHub-Event": event }, payload: JSON.parse(body) },
    response: { headers: null, payload: null },
  });
});

apps.post("/app/hook/deliveries/:id/attempts", (c) => {
  c.var.site.webhooks.send(attemptOf(c).delivery);
  return c.json({}, 202);
});
