/** The pages that register an App from a manifest, and install it. */
import { type Context, Hono } from "hono";
import { html } from "hono/html";
import { install } from "#demo/github/actions/repos.ts";
import type { SiteEnv } from "#demo/github/api/http.ts";
import { parseManifest, register, registrations } from "#demo/github/manifest.ts";
import { account, fullName } from "#demo/github/records.ts";
import { found } from "#demo/github/refusal.ts";
import { form, sameOrigin } from "./forms.ts";
import { render, renderRefusal } from "./layout.ts";

export const appPages = new Hono<SiteEnv>().onError(renderRefusal);

const settings = (path: string) => [`/settings/${path}`, `/organizations/:org/settings/${path}`];

/** The visitor is always `maintainer`. */
function ownerOf(c: Context<SiteEnv>) {
  const owner = c.var.site.accounts.get((c.req.param("org") ?? "maintainer").toLowerCase());
  return found(owner, "There is no such organization.");
}

// This one form is meant to come from another site.
appPages.on("POST", settings("apps/new"), async (c) => {
  const { manifest = "" } = await form(c);
  const { name, default_permissions } = parseManifest(manifest);
  const permissions = Object.entries(default_permissions).map(
    ([name, level]) => html`<li>${name}: ${level}</li>`,
  );
  return render(
    c,
    "Create GitHub App",
    html`<h1>Create GitHub App</h1>
    <form method="post" action="../apps" class="stack">
      <input type="hidden" name="manifest" value="${manifest}">
      <input type="hidden" name="state" value="${c.req.query("state")}">
      <label>GitHub App name <input name="name" value="${name}" required maxlength="34"></label>
      <ul>${permissions}</ul>
      <div><button class="primary">Create GitHub App for ${ownerOf(c).login}</button></div>
    </form>`,
  );
});

appPages.on("POST", settings("apps"), sameOrigin, async (c) => {
  const { manifest: text = "", name, state } = await form(c);
  const manifest = parseManifest(text);
  const back = new URL(manifest.redirect_url ?? c.var.site.url);
  back.searchParams.set(
    "code",
    register(c.var.site, ownerOf(c), { ...manifest, name: name || manifest.name }),
  );
  if (state) back.searchParams.set("state", state);
  return c.redirect(back);
});

/** Enterprise Server calls the folder `github-apps`. */
const INSTALL = "/github-apps/:slug/installations/new";

function installable(c: Context<SiteEnv>) {
  const { app, repos } = c.var.site;
  found(app.slug === c.req.param("slug") ? app : null);
  return repos.filter(({ owner }) => owner === app.owner);
}

appPages.get(INSTALL, (c) => {
  const boxes = installable(c).map(
    (repo) => html`<label class="row"><input type="checkbox" name="${repo.id}"> ${fullName(repo)}</label>`,
  );
  return render(
    c,
    "Install",
    html`<h1>Install ${c.var.site.app.slug}</h1>
    <form method="post">${boxes}<p><button class="primary">Install</button></p></form>`,
  );
});

appPages.post(INSTALL, sameOrigin, async (c) => {
  const { site } = c.var;
  const chosen = await form(c);
  const repos = installable(c).filter(({ id }) => chosen[id]);
  for (const repo of repos) install(repo, account(site, "maintainer"));
  const back = new URL(registrations.get(site)?.setupUrl ?? site.url);
  back.searchParams.set(
    "installation_id",
    `${found(repos[0]?.installation, "Choose a repository.", 422).id}`,
  );
  back.searchParams.set("setup_action", "install");
  return c.redirect(back);
});
