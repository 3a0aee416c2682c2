/** e2e/setup.spec.ts follows the page on one machine. These cover Vercel, and what goes wrong. */
import { existsSync } from "node:fs";
import { parseEnv } from "node:util";
import { expect } from "vitest";
import { setup } from "#db/setup-schema.ts";
import { readEnv } from "#lib/config/env.ts";
import { createDocket } from "#lib/runtime.ts";
import { test as base } from "#testing/docket.ts";
import { variablesToSet } from "./keep.ts";
import { likelyWebhookUrl, registration } from "./manifest.ts";
import { enter, findSession, goTo, isOpen, stateOf } from "./session.ts";
import { chooseModel, chooseStart, takeApp } from "./steps.ts";
import { formatVariables } from "./variables-file.ts";

const key = "a-key-of-twenty-or-more-characters";
const origin = "https://docket.example";

const test = base.extend({
  /** A deployment with no App, and these variables besides. */
  async deploy({ database: { db }, github, directory }, use) {
    const own = {
      VERCEL: "1",

      DOCKET_SETUP_KEY: key,
      DOCKET_DATA_DIR: `${directory}/data`,
    };
    await use((more = {}) =>
      createDocket(
        readEnv({ ...own, GITHUB_API_URL: github.env.GITHUB_API_URL, ...more }),
        db,
        async () => {},
      ),
    );
  },
});

/** Does on GitHub what a browser would, and gives the address that it is sent back to. */
async function createApp(github, session) {
  const context = { site: github.url, origin, state: stateOf(session) };
  const { action, manifest } = registration(context, { organization: "", webhookUrl: origin });
  const body = new URLSearchParams({
    manifest: JSON.stringify(manifest),
    state: new URL(action).searchParams.get("state"),
  });
  const { headers } = await fetch(new URL("../apps", action), { method: "POST", body, redirect: "manual" });
  return Object.fromEntries(new URL(headers.get("location")).searchParams);
}

test("on Vercel the secrets wait, sealed, until a deployment has them", async ({ deploy, github, model }) => {
  const docket = deploy();
  const cookie = await enter(docket, key);
  const session = (on = docket) => findSession(on, cookie);
  const { code, state } = await createApp(github, await session());
  expect(github.webhookUrl).toBe(`${origin}/api/github/webhook`);
  expect(await takeApp(await session(), code, "another-browsers-state")).toBe(false);
  expect(await takeApp(await session(), code, state)).toBe(true);
  expect(await takeApp(await session(), code, state)).toBe(false);
  await chooseModel(await session(), { model: "local/small", key: "the-model's-key#1", baseUrl: model.url });
  await chooseStart(await session(), true);

  const pasted = parseEnv(formatVariables(await variablesToSet(await session())));
  expect(pasted).toMatchObject({ DOCKET_MODEL_API_KEY: "the-model's-key#1", DOCKET_DRY_RUN: "true" });
  expect(pasted).not.toHaveProperty("DOCKET_WEBHOOKS");
  expect(JSON.stringify(await docket.db.select().from(setup))).not.toContain(pasted.GITHUB_WEBHOOK_SECRET);
  expect(existsSync(docket.env.DOCKET_DATA_DIR)).toBe(false);

  const next = deploy(pasted);
  expect(await variablesToSet(await session(next))).toBeUndefined();
  expect(await next.github.identity()).toMatchObject({ owner: "maintainer" });
  await goTo(await session(next), "closed");
  expect(await docket.db.select().from(setup)).toMatchObject([{ sealed: null }]);
  expect(await session(next)).toBeUndefined();
  await expect(enter(deploy({ DOCKET_SETUP_KEY: `${key}-2` }), `${key}-2`)).rejects.toThrow("closed");
});

test("a key works once, a new one ends the old session, and an App set by hand keeps the page closed", async ({
  deploy,
  github,
}) => {
  await expect(enter(deploy({ DOCKET_SETUP_KEY: "" }), "")).rejects.toThrow("Set DOCKET_SETUP_KEY");
  await expect(enter(deploy(), "a guess")).rejects.toThrow("not the current key");
  const cookie = await enter(deploy(), key);
  await expect(enter(deploy(), key)).rejects.toThrow("has been used");
  expect(await findSession(deploy(), key)).toBeUndefined();
  expect(await findSession(deploy(), cookie)).toMatchObject({ step: "app" });
  expect(await isOpen(deploy(github.env))).toBe(false);

  await enter(deploy({ DOCKET_SETUP_KEY: `${key}-2` }), `${key}-2`);
  expect(await findSession(deploy(), cookie)).toBeUndefined();
});

test("a model is refused before any call if it is misspelt, or the environment would undo it", async ({
  deploy,
  model,
}) => {
  const docket = deploy({ DOCKET_MODEL_API_KEY: "from-the-environment" });
  const session = await findSession(docket, await enter(docket, key));
  for (const [change, problem] of [
    [{ model: "claude" }, "provider/id"],
    [{ baseUrl: "localhost:11434" }, "whole address"],
    [{ key: 'a"\nDATABASE_URL="b' }, "Paste it again"],
    [{ key: "another" }, "sets DOCKET_MODEL_API_KEY"],
  ]) {
    await expect(
      chooseModel(session, { model: "a/b", key: "", baseUrl: model.url, ...change }),
    ).rejects.toThrow(problem);
  }
  expect(model.requests).toEqual([]);
});

test("only an address that GitHub could reach is offered as the webhook's", () => {
  const hosts = [
    "localhost:3000",
    "127.0.0.1",
    "[::1]",
    "192.168.1.4",
    "laptop",
    "laptop.local",
    "10.docket.example",
  ];
  expect(hosts.map((host) => likelyWebhookUrl(`http://${host}`)).filter(Boolean)).toEqual([
    "http://10.docket.example/api/github/webhook",
  ]);
});
