import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type APIRequestContext, expect } from "@playwright/test";
import { ops } from "#app/api/ops/routes.ts";
import { reproduces } from "#testing/library.ts";
import { signIn } from "./browser.ts";
import { test } from "./fixtures.ts";
import { banner } from "./world.ts";

/**
 * What each route answers about a private repository: to someone who is signed out, to one without write permission,
 * to one with it and, where that is not enough, to an operator.
 */
const routes: Record<string, number[]> = {
  "GET /": [200, 200, 200],
  "GET /cases/:id": [404, 404, 404],
  "GET /sign-in": [200, 200, 200],
  "GET /setup": [404, 404, 404],
  "GET /api/setup/created": [404, 404, 404],
  "GET /api/cases": [200, 200, 200],
  "GET /api/health": [200, 200, 200],
  "POST /api/github/webhook": [401, 401, 401],
  "GET /api/inngest": [401, 401, 401],
  "POST /api/inngest": [401, 401, 401],
  "PUT /api/inngest": [401, 401, 401],

  "GET /console": [307, 200, 200],
  "GET /console/cases": [307, 200, 200],
  "GET /console/cases/:id": [307, 404, 200],
  "GET /console/cases/:id/changes": [307, 404, 200],
  "GET /console/backlog": [307, 200, 200],
  "GET /console/costs": [307, 200, 200],
  "GET /console/outcomes": [307, 200, 200],
  "GET /console/repositories": [307, 200, 200],
  "GET /console/repositories/:id": [307, 404, 200],
  "GET /console/audit": [307, 200, 200],
  "GET /console/tokens": [307, 200, 200],
  "GET /console/operations": [307, 404, 404, 200],

  "GET /api/ops/inbox": [401, 200, 200],
  "GET /api/ops/costs": [401, 200, 200],
  "GET /api/ops/costs.csv": [401, 200, 200],
  "GET /api/ops/outcomes": [401, 200, 200],
  "GET /api/ops/audit": [401, 200, 200],
  "GET /api/ops/cases": [401, 200, 200],
  "GET /api/ops/cases/:id": [401, 404, 200],
  "GET /api/ops/cases/:id/follow": [401, 404, 200],
  "GET /api/ops/cases/:id/patches/:candidate": [401, 404, 200],
  "GET /api/ops/cases/:id/checkpoints/:checkpoint": [401, 404, 200],
  "POST /api/ops/cases/:id/approve": [401, 404, 200],
  "POST /api/ops/cases/:id/message": [401, 404, 200],
  "POST /api/ops/cases/:id/budget": [401, 404, 200],
  "POST /api/ops/cases/:id/publish": [401, 404, 409],
  "POST /api/ops/cases/:id/waive": [401, 404, 409],
  "POST /api/ops/cases/:id/decide": [401, 404, 409],
  "POST /api/ops/cases/:id/cancel": [401, 404, 200],
  "POST /api/ops/cases/:id/retry": [401, 404, 200],
  "POST /api/ops/approvals": [401, 404, 409],
  "GET /api/ops/repositories": [401, 200, 200],
  "GET /api/ops/repositories/:id": [401, 404, 200],
  "POST /api/ops/repositories/:id/cases": [401, 404, 409],
  "POST /api/ops/repositories/:id/pause": [401, 404, 200],
  "GET /api/ops/repositories/:id/backlog": [401, 404, 200],
  "POST /api/ops/repositories/:id/backlog/start": [401, 404, 200],
  "POST /api/ops/repositories/:id/backlog/stop": [401, 404, 200],
  "POST /api/ops/repositories/:id/backlog/decide": [401, 404, 400],
  "POST /api/ops/repositories/:id/resume": [401, 404, 200],
  "GET /api/ops/tokens": [401, 200, 200],
  // The body has no name. Who may make a token has a test of its own.
  "POST /api/ops/tokens": [401, 400, 400],
  "POST /api/ops/tokens/:token/revoke": [401, 404, 200],
  "GET /api/ops/doctor": [401, 403, 403, 200],
  "GET /api/ops/operations": [401, 403, 403, 200],
  "POST /api/ops/operations/deliveries/:delivery/replay": [401, 403, 403, 200],
  "POST /api/ops/operations/jobs/:job/retry": [401, 403, 403, 409],
  "POST /api/ops/operations/rebuild": [401, 403, 403, 200],
};

/** Auth.js's own routes have the sign-in test below, and Hono's are read from its router. */
const catchAlls = ["api/auth/[...action]/route.ts", "api/ops/[[...path]]/route.ts"];

type Ids = Record<string, number | undefined>;

async function call(request: APIRequestContext, route: string, ids: Ids, headers = {}) {
  const [method, path = ""] = route
    .replace("repositories/:id", "repositories/:repository")
    .replace(/:(\w+)/g, (_, name) => `${ids[name] ?? 1}`)
    .split(" ");
  const fields = { body: "Hello.", usd: 1, holdId: 1, decision: "released", commit: "abc", issue: 1 };
  const data = method === "GET" ? undefined : { ...fields, candidateId: ids.candidate, cases: [ids.id] };
  const response = await request.fetch(path, { method, data, headers, maxRedirects: 0 });
  return { status: response.status(), text: await response.text() };
}

test("the walk lists every route", () => {
  const app = join(import.meta.dirname, "../app");
  const files = globSync("**/{page.tsx,route.ts}", { cwd: app }).filter((file) => !catchAlls.includes(file));
  const served = files.flatMap((file) => {
    const exported =
      readFileSync(join(app, file), "utf8")
        .match(/^export .*/gm)
        ?.join() ?? "";
    const methods = file.endsWith("page.tsx")
      ? ["GET"]
      : (exported.match(/\b(GET|POST|PUT|PATCH|DELETE)\b/g) ?? ["?"]);
    const path = file.replace(/\/?\w+\.tsx?$/, "").replace(/\[(\w+)\]/g, ":$1");
    return methods.map((method) => `${method} /${path}`);
  });
  served.push(
    ...ops.routes.filter(({ method }) => method !== "ALL").map(({ method, path }) => `${method} ${path}`),
  );
  expect(served.sort()).toEqual(Object.keys(routes).sort());
});

test("only someone who can write to a repository reads or acts on anything of it", async ({
  world,
  request: anonymous,
  clientOf,
  tokenOf,
  createRepo,
  report,
  reaches,
}) => {
  const collaborators = { maintainer: "write", former: "write", triager: "triage" } as const;
  const repo = await createRepo({ name: "guarded-repository", private: true, collaborators });
  const other = await createRepo({ collaborators: { maintainer: "write", neighbour: "admin" } });
  const issue = await report(repo, {
    title: "A guarded case",
    label: "docket:reproduce",
    author: reproduces,
  });
  const theirs = await reaches(other, await report(other, { title: "Next door" }), "awaiting-approval");
  const [maintainer, former, neighbour, outsider, triager, operator] = await Promise.all(
    ["maintainer", "former", "neighbour", "outsider", "triager", "operator"].map(clientOf),
  );
  const formersToken = { authorization: `Bearer ${(await tokenOf(former)).secret}` };
  const { id, candidate, changes } = await reaches(repo, issue, "reproduced");
  const ids = {
    id,
    job: id,
    repository: repo.id,
    candidate: candidate?.id,
    checkpoint: changes.checkpoints[0]?.id,
    token: (await tokenOf(maintainer)).id,
  };
  const read = "GET /api/ops/cases/:id";
  expect((await call(former, read, ids)).status).toBe(200);
  expect((await call(anonymous, read, ids, formersToken)).status).toBe(200);
  repo.setRole("former", null);

  const nothing = { id: 999_999, repository: 999_999 };
  for (const [route, [signedOut, withoutPermission]] of Object.entries(routes)) {
    for (const [who, request] of Object.entries({ anonymous, former, neighbour, outsider, triager })) {
      const answer = await call(request, route, ids);
      expect(answer.status, `${route} as ${who}`).toBe(who === "anonymous" ? signedOut : withoutPermission);
      expect(answer.text, `${route} as ${who}`).not.toMatch(
        /A guarded case|guarded-repository|negates a negative/,
      );
      if (/api.*:id/.test(route))
        expect(await call(request, route, nothing), "As if missing").toEqual(answer);
    }
    if (!route.includes("/api/ops/")) continue;
    const byToken = await call(anonymous, route, ids, formersToken);
    expect(byToken.status, `${route} by token`).toBe(
      route === "POST /api/ops/tokens" ? 403 : withoutPermission,
    );
    expect(byToken.text).not.toContain("guarded");
    if (!route.startsWith("POST")) continue;
    for (const headers of [{ origin: "https://elsewhere.example" }, { "sec-fetch-site": "same-site" }]) {
      const answer = await call(maintainer, route, ids, headers);
      expect(answer, route).toEqual({ status: 403, text: expect.stringContaining("another site") });
    }
  }
  for (const route of ["patches/:candidate", "checkpoints/:checkpoint"])
    expect((await call(neighbour, `${read}/${route}`, { ...ids, id: theirs.id })).status).toBe(404);
  expect((await call(neighbour, "GET /console", {})).text).toContain("Next door");

  world.github.intercept(/collaborators\/neighbour\/permission$/, { status: 500 });
  expect((await call(neighbour, read, { id: theirs.id })).status).toBe(404);

  await reaches(repo, issue, "reproduced");
  world.parts.set(issue.title, { author: [new Promise(() => {})] });
  for (const [route, [, , withPermission, asOperator]] of Object.entries(routes)) {
    expect((await call(maintainer, route, ids)).status, route).toBe(withPermission);
    if (asOperator) expect((await call(operator, route, ids)).status, route).toBe(asOperator);
  }
  await call(maintainer, "POST /api/ops/cases/:id/cancel", ids);
});

test("only a maintainer in person makes a token", async ({
  request,
  clientOf,
  tokenOf,
  maintainerClient,
  createRepo,
  report,
  reaches,
}) => {
  const repo = await createRepo();
  await reaches(repo, await report(repo, { title: "A report for a token" }), "awaiting-approval");
  const data = { name: "another" };
  const headers = { authorization: `Bearer ${(await tokenOf(maintainerClient)).secret}` };

  expect((await (await clientOf("outsider")).post("/api/ops/tokens", { data })).status()).toBe(403);
  expect((await request.post("/api/ops/tokens", { data, headers })).status()).toBe(403);
  expect((await request.get("/api/ops/cases", { headers })).status()).toBe(200);
  expect((await request.get("/console", { headers, maxRedirects: 0 })).status()).toBe(307);
});

test("signing in leads back to the page, keeps no token, and can be undone", async ({ world, page }) => {
  await page.goto("/console");
  await expect(page).toHaveURL("/sign-in?callbackUrl=%2Fconsole");
  await expect(page.getByText(banner)).toBeVisible();

  await signIn(page, `${world.url}/console?q=dash`, "outsider");
  const session = await (await page.request.get("/api/auth/session")).json();
  expect(session).toEqual({
    expires: expect.any(String),
    user: { name: "outsider", id: expect.any(String) },
  });

  await page.request.post("/api/auth/signout", {
    headers: { origin: "https://elsewhere.example" },
    form: {},
  });
  expect((await page.request.get("/api/ops/cases")).status()).toBe(200);
  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page).toHaveURL("/");
  expect((await page.request.get("/api/ops/cases")).status()).toBe(401);
});
