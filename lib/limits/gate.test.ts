import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { afterAll, expect, test } from "vitest";
import { gate } from "./gate.ts";
import { overLimit, requestsPerMinute } from "./requests.ts";

const server = createServer(gate((request, response) => response.end(request.headers["x-real-ip"])));
await once(server.listen(0, "127.0.0.1"), "listening");
afterAll(() => void server.close());

const ask = (path: string, init: object = {}) =>
  fetch(`http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`, init);

test("a client past the limit is told when to come back, whatever it says its address is", async () => {
  for (let made = 1; made < requestsPerMinute; made++) overLimit("203.0.113.7");
  const headers = { "x-forwarded-for": "198.51.100.1, 203.0.113.7", "x-real-ip": "198.51.100.2" };
  expect(await (await ask("/", { headers })).text()).toBe("203.0.113.7");

  const refused = await ask("/api/cases", { headers });
  expect([refused.status, await refused.json()]).toEqual([
    429,
    { error: expect.stringContaining(`Try again in ${refused.headers.get("retry-after")} s.`) },
  ]);
  const statusOf = async (method, path) => (await ask(path, { method, headers })).status;
  expect(await statusOf("GET", "/api/github/webhook")).toBe(429);
  expect(await statusOf("POST", "/api/github/webhook")).toBe(200);
  expect(await statusOf("POST", "/api/inngest?fnId=advance")).toBe(200);
  expect(await statusOf("GET", "/_next/static/chunks/a1.js")).toBe(200);
  expect(await (await ask("/", { headers: { "x-real-ip": "203.0.113.7" } })).text()).toBe("");
});

test("only the webhook may have a large body, or one of unknown length", async () => {
  const post = async (path, body) => (await ask(path, { method: "POST", body, duplex: "half" })).status;
  const large = Buffer.alloc(1024 * 1024 + 1);
  expect(await post("/api/inngest", large)).toBe(413);
  expect(await post("/api/auth/signin/github", new Blob(["a"]).stream())).toBe(411);
  expect(await post("/api/github/webhook", new Blob([large]).stream())).toBe(200);
});
