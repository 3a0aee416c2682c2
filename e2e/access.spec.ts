import { globSync } from "node:fs";
import { join } from "node:path";
import { type APIRequestContext, expect } from "@playwright/test";
import { ops } from "#app/api/ops/routes.ts";
import { reproduces } from "#testing/library.ts";
import { signIn } from "./browser.ts";
import { test } from "./fixtures.ts";
import { banner } from "./world.ts";

/** What each route answers: to someone who is signed out, to one without write permission, and to one with it. */
const routes = {
  "GET /console": [307, 200, 200],
  "GET /console/cases/:id": [307, 404, 200],
  "GET /api/ops/cases": [401, 200, 200],
  "GET /api/ops/cases/:id": [401, 404, 200],
  "GET /api/ops/cases/:id/patches/:candidate": [401, 404, 200],
  "POST /api/ops/cases/:id/approve": [401, 404, 200],
  "POST /api/ops/cases/:id/message": [401, 404, 200],
  "POST /api/ops/cases/:id/budget": [401, 404, 200],
  "POST /api/ops/cases/:id/publish": [401, 404, 409],
  "POST /api/ops/cases/:id/decide": [401, 404, 409],
  "POST /api/ops/cases/:id/cancel": [401, 404, 200],
};

async function call(request: APIRequestContext, route: string, id: number, candidateId = 0, headers = {}) {
  const [method, path = ""] = route
    .replace(":id", `${id}`)
    .replace(":candidate", `${candidateId}`)
    .split(" ");
  const data =
    method === "POST" ? { body: "Hello.", usd: 1, candidateId, holdId: 1, decision: "released" } : undefined;
  const response = await request.fetch(path, { method, data, headers, maxRedirects: 0 });
  return { status: response.status(), text: await response.text() };
}

test("the walk lists every route of the console", () => {
  const app = join(import.meta.dirname, "../app");
  const files = globSync(["console/**/{page.tsx,route.ts}", "api/ops/**/route.ts"], { cwd: app });
  const own = files.filter((file) => file !== "api/ops/[[...path]]/route.ts");
  const served = [
    ...own.map((file) => `GET /${file.replace(/\/\w+\.tsx?$/, "").replace(/\[(\w+)\]/g, ":$1")}`),
    ...ops.routes.filter(({ method }) => method !== "ALL").map(({ method, path }) => `${method} ${path}`),
  ];
  expect(served.map((route) => route.replace(/\{.*\}/, "")).sort()).toEqual(Object.keys(routes).sort());
});

test("only someone who can write to its repository reads or acts on a case", async ({
  world,
  request: anonymous,
  clientOf,
  maintainerClient: maintainer,
  createRepo,
  report,
  reaches,
}) => {
  const repo = await createRepo({
    collaborators: { maintainer: "write", former: "write", triager: "triage" },
  });
  const other = await createRepo({ collaborators: { maintainer: "write", neighbour: "admin" } });

  const issue = await report(repo, {
    title: "A guarded case",
    label: "docket:reproduce",
    author: reproduces,
  });
  const theirs = await reaches(other, await report(other, { title: "Next door" }), "awaiting-approval");
  const [former, neighbour] = [await clientOf("former"), await clientOf("neighbour")];
  const strangers = {
    former,
    neighbour,
    outsider: await clientOf("outsider"),
    triager: await clientOf("triager"),
  };
  const { id, candidate } = await reaches(repo, issue, "reproduced");
  expect((await call(former, "GET /api/ops/cases/:id", id)).status).toBe(200);
  repo.setRole("former", null);

  for (const [route, [signedOut, withoutPermission]] of Object.entries(routes)) {
    for (const [who, request] of Object.entries({ anonymous, ...strangers })) {
      const answer = await call(request, route, id, candidate?.id);
      expect(answer.status, `${route} as ${who}`).toBe(who === "anonymous" ? signedOut : withoutPermission);
      expect(answer.text).not.toMatch(/A guarded case|negates a negative/);
      if (route.includes("/api/"))
        expect(await call(request, route, 999_999), "No such case").toEqual(answer);
    }
    if (!route.startsWith("POST")) continue;
    for (const headers of [{ origin: "https://elsewhere.example" }, { "sec-fetch-site": "same-site" }])
      expect((await call(maintainer, route, id, candidate?.id, headers)).status).toBe(403);
  }
  const patch = "GET /api/ops/cases/:id/patches/:candidate";
  expect((await call(neighbour, patch, theirs.id, candidate?.id)).status).toBe(404);
  expect((await call(neighbour, "GET /console", 0)).text).toContain("Next door");

  world.github.intercept(/collaborators\/neighbour\/permission$/, { status: 500 });
  expect((await call(neighbour, "GET /api/ops/cases/:id", theirs.id)).status).toBe(404);

  await reaches(repo, issue, "reproduced");
  world.parts.set(issue.title, { author: [new Promise(() => {})] });
  for (const [route, [, , withPermission]] of Object.entries(routes))
    expect((await call(maintainer, route, id, candidate?.id)).status, route).toBe(withPermission);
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
