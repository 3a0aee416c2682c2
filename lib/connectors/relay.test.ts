import { randomUUID } from "node:crypto";
import { inspect } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { startLinear } from "#demo/linear.ts";
import { listen } from "#demo/listen.ts";
import { startNotion } from "#demo/notion.ts";
import { connect } from "./fixture.ts";
import { ConnectorError, connectorNames, openConnector, type Request } from "./relay.ts";

const TOKEN = "not-a-real-token";

async function started<Server extends { close(): Promise<void> }>(starting: Promise<Server>) {
  const server = await starting;
  onTestFinished(server.close);
  return server;
}

async function answering(name: string, answer: () => Response | Promise<Response>) {
  const { url } = await started(listen(answer));
  const prefix = `DOCKET_${name.toUpperCase()}`;
  return connect(name, { [`${prefix}_TOKEN`]: TOKEN, [`${prefix}_URL`]: url });
}

test("a connector opens only when the repository and the operator both allow it", () => {
  const open = (variables: object, enabled = ["linear"], name = "linear") =>
    openConnector(
      name,
      { DOCKET_LINEAR_TOKEN: TOKEN, DOCKET_LINEAR_REPOS: "acme/parser", ...variables },
      { fullName: "acme/parser", enabled },
    );

  expect(open({}, ["jira"], "jira")).toContain("linear, notion");
  expect(open({}, ["notion"])).toContain(".github/docket.yml");
  expect(open({ DOCKET_LINEAR_TOKEN: " " })).toContain("DOCKET_LINEAR_TOKEN");
  expect(open({ DOCKET_LINEAR_URL: "http://linear.invalid" })).toContain("DOCKET_LINEAR_URL");
  for (const DOCKET_LINEAR_REPOS of [undefined, "*", "*/*", "acme", "acme/parser-2", "acm/*"])
    expect(open({ DOCKET_LINEAR_REPOS })).toContain("DOCKET_LINEAR_REPOS");
  for (const DOCKET_LINEAR_REPOS of ["other/one, Acme/Parser", "acme/*"])
    expect(open({ DOCKET_LINEAR_REPOS })).toMatchObject({ title: "Linear" });
});

test("a request holds just what was given, and anything unlisted is refused", async () => {
  const { relay } = connect("linear", (await started(startLinear())).env);
  const input = { team: "ENG", title: " Slow start " };

  expect(relay.parse("create_issue", input)).toEqual({ kind: "write", operation: "create_issue", input });
  expect(relay.parse("create_issue", { ...input, assigneeId: "x" })).toContain("assigneeId");
  expect(relay.parse("create_issue", { ...input, offset: 1 })).toContain("offset");
  expect(relay.parse("create_issue", { ...input, description: "x".repeat(100_000) })).toContain("100 KB");
  expect(relay.parse("create_issue", "ENG")).toContain("JSON object");
  expect(relay.parse("delete_issue", {})).toContain("no operation");
  expect(relay.parse("constructor", {})).toContain("no operation");
  expect(relay.describe()).toMatch(/^- create_issue \(write\): .*"required":\["team","title"\]/m);
});

test("a stored request is checked again before anything is sent", async () => {
  const linear = await started(startLinear());
  const { relay, request } = connect("linear", linear.env);
  const create = request("create_issue", { team: "ENG", title: "Slow start" });
  const mutation: Request = { kind: "read", operation: "query", input: { query: "mutation { logout }" } };

  for (const attempt of [
    () => relay.read(create),
    () => relay.read({ ...create, kind: "read" }),
    () => relay.read(mutation),
    () => relay.send(request("whoami"), randomUUID()),
    () => relay.send({ ...create, input: { ...create.input, trashed: true } }, randomUUID()),
    () => relay.send(create, "1"),
  ])
    await expect(attempt()).rejects.toMatchObject({ isRefusal: true });
  expect(linear.requests).toEqual([]);
});

test("a long result comes in parts, without the token or a file's signature", async () => {
  const body = (token: string, signature: string) => ({
    text: `🐛${token}`.repeat(5000),
    file: `https://files.invalid/a.png?X-Amz-Signature=${signature}&x-id=GetObject`,
  });
  const { relay, request } = await answering("notion", () => Response.json(body(TOKEN, "0a1b")));

  let whole = "";
  for (let offset: string | undefined = "0"; offset; ) {
    const text = await relay.read(request("whoami", { offset: Number(offset) }));
    const [part = "", note] = text.split("\n");
    expect(Buffer.byteLength(part)).toBeLessThanOrEqual(24_000);
    expect(part.isWellFormed()).toBe(true);
    whole += part;
    offset = note?.match(/"offset": (\d+)/)?.[1];
  }
  expect(JSON.parse(whole)).toEqual(body("[token]", "[signature]"));
});

test.for(connectorNames)("an error from %s that repeats the token does not pass it on", async (name) => {
  const message = `${TOKEN} is revoked`;
  const { read } = await answering(name, () =>
    Response.json({ code: "unauthorized", message, errors: [{ message }] }, { status: 401 }),
  );
  const error = await read("whoami").catch((thrown) => thrown);

  expect(error).toBeInstanceOf(ConnectorError);
  expect(error).toMatchObject({ isRefusal: true, message: expect.stringContaining("[token] is revoked") });
  expect(inspect(error, { depth: null })).not.toContain(TOKEN);
});

test.for(connectorNames)("an outage of %s is no refusal, and a redirect is not followed", async (name) => {
  const elsewhere = await started(startNotion());
  for (const response of [
    new Response("Bad gateway", { status: 502 }),
    new Response("<html>"),
    Response.redirect(elsewhere.url, 307),
  ]) {
    const { read } = await answering(name, () => response);
    await expect(read("whoami")).rejects.toMatchObject({ name: "ConnectorError", isRefusal: false });
  }
  expect(elsewhere.requests).toEqual([]);
});

test.for(connectorNames)("a call to %s that gets no answer times out", async (name) => {
  const clock = new AbortController();
  const timeout = vi.spyOn(AbortSignal, "timeout").mockReturnValue(clock.signal);
  onTestFinished(() => timeout.mockRestore());
  const { read } = await answering(name, () => new Promise(() => clock.abort()));

  await expect(read("whoami")).rejects.toMatchObject({
    isRefusal: false,
    message: expect.stringContaining("20 s"),
  });
  expect(timeout).toHaveBeenCalledWith(20_000);
});

test("the probe names the account, or the variable to check", async () => {
  const services = { linear: await started(startLinear()), notion: await started(startNotion()) };
  for (const [name, { env }] of Object.entries(services)) {
    const variable = `DOCKET_${name.toUpperCase()}_TOKEN`;
    const probe = (more = {}) => connect(name, { ...env, ...more }).relay.probe();
    expect(await probe()).toEqual({ ok: true, hint: expect.stringContaining("as Docket") });
    expect(await probe({ [variable]: TOKEN })).toEqual({
      ok: false,
      hint: expect.stringContaining(variable),
    });
  }
});
