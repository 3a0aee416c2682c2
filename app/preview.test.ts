import { describe, expect, onTestFinished, vi } from "vitest";
import { cases, repositories } from "#db/schema.ts";
import { startInngest } from "#demo/inngest/server.ts";
import { startLinear } from "#demo/linear.ts";
import { startNotion } from "#demo/notion.ts";
import { handleInngest } from "#inngest/handler.ts";
import { readViewer } from "#lib/auth/session.ts";
import { handleAuth } from "#lib/auth/sign-in.ts";
import { readEnv } from "#lib/config/env.ts";
import { confinePreview } from "#lib/config/preview.ts";
import { openConnector } from "#lib/connectors/relay.ts";
import { runJob } from "#lib/jobs/jobs.ts";
import { test, writesTo } from "#testing/docket.ts";
import { fixes, report } from "#testing/library.ts";
import { serve } from "#testing/registry.ts";
import { getDocket } from "./docket.ts";

const preview = { VERCEL_ENV: "preview" };
const browse = globalThis.fetch;

/** The confinement is the whole process's, and in a test that process goes on to other work. */
function undoAfterwards() {
  onTestFinished(async () => {
    await (await globalThis.runningDocket)?.stop();
    Object.assign(globalThis, { fetch: browse, previewFetch: undefined, runningDocket: undefined });
    vi.unstubAllEnvs();
  });
}

function startPreview(variables) {
  undoAfterwards();
  for (const [name, value] of Object.entries({ ...variables, ...preview })) vi.stubEnv(name, value);
  return getDocket();
}

describe("with production's settings and its queued work", () => {
  test("nothing starts by itself, and Inngest is neither woken nor served", async ({ variables }) => {
    const inngest = await startInngest();
    onTestFinished(inngest.close);
    const docket = await startPreview({ ...variables, ...inngest.env });
    const send = vi.spyOn(globalThis, "fetch");
    await docket.wake({ name: "deliveries" });

    expect(send).not.toHaveBeenCalled();
    await expect(inngest.sync((request) => handleInngest(docket.env, getDocket, request))).rejects.toThrow(
      "A preview of Docket runs no jobs.",
    );
  });

  test("a job that is run all the same writes nothing, asks no model and starts no sandbox", async ({
    repo,
    docket: production,
    variables,
    github,
    model,
  }) => {
    model.author = fixes;
    await (await repo.openIssue(report)).addLabel("docket");
    await runJob(production, { name: "deliveries" });
    const docket = await startPreview(variables);
    const [{ id: caseId }] = await docket.db.select().from(cases);
    await runJob(docket, { name: "advance", caseId });

    expect((await docket.db.select().from(cases))[0].lastError).toContain("This is a preview of Docket");
    expect([writesTo(github), model.requests]).toEqual([[], []]);
    await expect(docket.sandboxes.create("any")).rejects.toThrow("does not use a sandbox");
    await expect(docket.sandboxes.destroy("case-1-production")).rejects.toThrow("does not use a sandbox");
    // The console's permission check is a read.
    const [repository] = await docket.db.select().from(repositories);
    const { id } = await (await browse(`${variables.GITHUB_API_URL}/users/maintainer`)).json();
    expect(await docket.forge(repository).canWrite({ login: "maintainer", id })).toBe(true);
  });

  test.for([
    ["linear", startLinear],
    ["notion", startNotion],
  ])("%s is not reached", async ([name, start], { variables }) => {
    const service = await start();
    onTestFinished(service.close);
    const { env } = await startPreview({
      ...variables,
      ...service.env,
      [`DOCKET_${name.toUpperCase()}_REPOS`]: "a/b",
    });
    const relay = openConnector(name, env.variables, { fullName: "a/b", enabled: [name] });

    expect([(await relay.probe()).ok, service.requests]).toEqual([false, []]);
  });

  test("nor is a notification's webhook, or any other address", async ({ variables }) => {
    const hook = await serve((_, response) => response.end());
    await startPreview(variables);

    await expect(fetch(hook.url, { method: "post" })).rejects.toThrow("does not send a POST");
    await expect(fetch(new Request(hook.url))).rejects.toThrow("does not send a GET");
    expect(hook.requests).toEqual([]);
  });
});

test("sign-in goes through production's callback, and ends in a session on the preview", async ({
  github,
}) => {
  const shared = {
    ...github.env,
    AUTH_SECRET: "a shared secret",
    AUTH_REDIRECT_PROXY_URL: "http://localhost:3000/api/auth",
  };
  const env = readEnv({ ...shared, ...preview });
  undoAfterwards();
  confinePreview(env);
  const cookiesOf = (response) =>
    response.headers
      .getSetCookie()
      .map((each) => each.split(";")[0])
      .join("; ");
  const visit = (env, url, { cookie = "", method = "GET" } = {}) =>
    handleAuth(env, new Request(url, { method, headers: { host: new URL(url).host, cookie } }));

  const started = await visit(env, "http://localhost:4000/api/auth/signin/github", { method: "POST" });
  const body = new URLSearchParams({ login: "maintainer" });
  const granted = await browse(started.headers.get("location"), { method: "POST", body, redirect: "manual" });
  expect(granted.headers.get("location")).toMatch(/^http:\/\/localhost:3000\/api\/auth\/callback\/github/);
  const passedOn = await visit(readEnv(shared), granted.headers.get("location"));
  const finished = await visit(env, passedOn.headers.get("location"), { cookie: cookiesOf(started) });

  const headers = new Headers({ host: "localhost:4000", cookie: cookiesOf(finished) });
  expect(await readViewer(env, headers)).toMatchObject({ login: "maintainer" });
});

test.for([
  [{}, false],
  [{ VERCEL_ENV: "production" }, false],
  [{ VERCEL_ENV: "preview", DOCKET_PREVIEW: "0", DOCKET_BANNER: "Production's own banner." }, true],
  [{ VERCEL_ENV: "development" }, true],
  [{ DOCKET_PREVIEW: "1" }, true],
])("with %o, being a preview with its banner is %s", ([variables, expected]) => {
  const { isPreview, DOCKET_BANNER = "" } = readEnv(variables);
  expect([isPreview, DOCKET_BANNER.startsWith("This is a preview of Docket.")]).toEqual([expected, expected]);
});
