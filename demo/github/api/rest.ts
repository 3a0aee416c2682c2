import { Hono } from "hono";
import { findRenamed, findRepo } from "#demo/github/records.ts";
import { found, Refusal } from "#demo/github/refusal.ts";
import { authenticate, canSee } from "./access.ts";
import { apps } from "./apps.ts";
import { checks } from "./checks.ts";
import { gitData } from "./git-data.ts";
import { gitRefs } from "./git-refs.ts";
import { moved, type RepoEnv } from "./http.ts";
import { issues } from "./issues.ts";
import { pulls } from "./pulls.ts";
import { rateLimit } from "./rate-limit.ts";
import { repos } from "./repos.ts";
import { users } from "./users.ts";
import { workflows } from "./workflows.ts";

export function restApi(limits: { perHour: number }) {
  const api = new Hono<RepoEnv>();
  api.onError((error) => {
    const { status, message, errors } =
      error instanceof Refusal ? error : new Refusal(500, String(error.stack));
    const documentation_url = "https://docs.github.com/rest";
    return Response.json({ message, errors, documentation_url, status: String(status) }, { status });
  });
  api.use(async (c, next) => {
    c.set("grant", await authenticate(c.var.site, c.req.header("authorization")));
    await next();
  });
  api.use(rateLimit(limits));
  api.route("/", apps).route("/", users);

  for (const prefix of ["/repos/:owner/:repo", "/repositories/:repoId"]) {
    api.use(`${prefix}/*`, async (c, next) => {
      const { site, grant } = c.var;
      if (grant.kind === "app") throw new Refusal(401, "Bad credentials");
      const name = `${c.req.param("owner")}/${c.req.param("repo")}`;
      const current =
        findRepo(site, name) ?? site.repos.find(({ id }) => id === Number(c.req.param("repoId")));
      const repo = current ?? findRenamed(site, name);
      c.set("repo", found(repo && canSee(grant, repo) ? repo : null));
      return current
        ? next()
        : moved(c, c.req.url.replace(/repos\/[^/]+\/[^/?]+/, `repositories/${c.var.repo.id}`));
    });
    // A ref may hold slashes, so `repos` and its `/commits/{ref}` come after the routes below that path.
    for (const routes of [issues, gitData, gitRefs, pulls, checks, workflows, repos])
      api.route(prefix, routes);
  }
  api.all("*", () => {
    throw new Refusal(404, "Not Found");
  });
  return api;
}
