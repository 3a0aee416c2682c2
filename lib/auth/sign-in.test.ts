import { decode, encode } from "@auth/core/jwt";
import { expect } from "vitest";
import { readEnv } from "#lib/config/env.ts";
import { githubSite } from "#lib/config/github-site.ts";
import { test } from "#testing/docket.ts";
import { readViewer } from "./session.ts";
import { handleAuth } from "./sign-in.ts";

const AUTH_SECRET = "a secret for this test alone";
const client = { GITHUB_CLIENT_ID: "id", GITHUB_CLIENT_SECRET: "secret" };
const cookieName = "__Secure-authjs.session-token";
const behindProxy = {
  host: "localhost:3000",
  "x-forwarded-host": "localhost:8443",
  "x-forwarded-proto": "https",
};
const cookiesOf = (response: Response) => response.headers.getSetCookie().map((each) => each.split(";")[0]);

test("a sign-in behind a proxy leaves a secure cookie with the login and id alone", async ({ github }) => {
  const env = readEnv({ ...github.env, AUTH_SECRET });
  const started = await handleAuth(
    env,
    new Request("http://localhost:3000/api/auth/signin/github", {
      method: "POST",
      headers: { ...behindProxy, origin: "https://localhost:8443" },
      body: new URLSearchParams({ callbackUrl: "https://elsewhere.example/" }),
    }),
  );
  const granted = await fetch(String(started.headers.get("location")), {
    method: "POST",
    body: new URLSearchParams({ login: "maintainer" }),
    redirect: "manual",
  });
  const finished = await handleAuth(
    env,
    new Request(String(granted.headers.get("location")), {
      headers: { ...behindProxy, cookie: cookiesOf(started).join("; ") },
    }),
  );

  expect(finished.headers.get("location")).toBe("https://localhost:8443");
  const cookie = String(cookiesOf(finished).find((each) => each?.startsWith(cookieName)));
  const held = await decode({ token: cookie.split("=")[1], secret: AUTH_SECRET, salt: cookieName });
  expect(Object.keys(held ?? {}).sort()).toEqual(["exp", "iat", "id", "jti", "login"]);
  expect(await readViewer(env, new Headers({ ...behindProxy, cookie }))).toEqual({
    login: "maintainer",
    id: expect.any(Number),
  });
});

test.for([
  { name: "is good", env: { ...client, AUTH_SECRET }, maxAge: 60, login: "maintainer" },
  { name: "has expired", env: { ...client, AUTH_SECRET }, maxAge: -60 },
  { name: "was made with another secret", env: { ...client, AUTH_SECRET: "rotated" }, maxAge: 60 },
  { name: "outlived the settings", env: { AUTH_SECRET }, maxAge: 60 },
])("a session that $name", async ({ env, maxAge, login }) => {
  const token = { login: "maintainer", id: 1 };
  const cookie = `${cookieName}=${await encode({ token, secret: AUTH_SECRET, salt: cookieName, maxAge })}`;
  expect((await readViewer(readEnv(env), new Headers({ ...behindProxy, cookie })))?.login).toBe(login);
});

test("without its secrets, sign-in names those that are missing", async () => {
  const request = new Request("http://localhost/api/auth/session");
  const response = await handleAuth(readEnv({ GITHUB_CLIENT_ID: "id" }), request);
  expect(response.status).toBe(503);
  expect((await response.json()).error).toContain("Set GITHUB_CLIENT_SECRET and AUTH_SECRET,");
});

test.for([
  ["https://api.github.com", "https://github.com"],
  ["https://api.acme.ghe.com", "https://acme.ghe.com"],
  ["https://api.acme.example/api/v3", "https://api.acme.example"],
] as const)("people whose API is %s sign in at %s", ([api, site]) => {
  expect(githubSite(api)).toBe(site);
});
