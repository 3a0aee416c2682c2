import { Auth, type AuthConfig, skipCSRFCheck } from "@auth/core";
import GitHub from "@auth/core/providers/github";
import { expect } from "vitest";
import { test } from "#demo/github/fixture.ts";

test("Auth.js signs in the account that the visitor picks", async ({ stage: { github } }) => {
  const signedIn: unknown[] = [];
  const { GITHUB_CLIENT_ID: clientId, GITHUB_CLIENT_SECRET: clientSecret } = github.env;
  const config: AuthConfig = {
    secret: "for this test",
    trustHost: true,
    basePath: "/auth",
    skipCSRFCheck,
    providers: [GitHub({ clientId, clientSecret, enterprise: { baseUrl: github.url } })],
    events: { signIn: ({ profile }) => void signedIn.push(profile) },
  };
  const start = await Auth(new Request("http://127.0.0.1/auth/signin/github", { method: "POST" }), config);
  const authorize = String(start.headers.get("location"));
  expect(await (await fetch(authorize)).text()).toContain('value="triager"');

  const chosen = await fetch(authorize, { method: "POST", body: "login=triager", redirect: "manual" });
  const cookie = start.headers
    .getSetCookie()
    .map((each) => each.split(";")[0])
    .join("; ");
  await Auth(new Request(String(chosen.headers.get("location")), { headers: { cookie } }), config);
  expect(signedIn).toMatchObject([{ login: "triager", email: expect.stringContaining("triager@") }]);
});
