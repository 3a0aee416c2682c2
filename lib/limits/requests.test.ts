import { expect, onTestFinished, test, vi } from "vitest";
import { requestCounter, requestsPerMinute, throttledOnVercel, throttledUnlessSigned } from "./requests.ts";

const toTheLimit = <Answer>(ask: () => Answer) => new Set(Array.from({ length: requestsPerMinute }, ask));
const from = (address: string) => new Request("http://localhost/", { headers: { "x-real-ip": address } });

test("a client past the limit waits for the end of the minute, and nobody else does", () => {
  const count = requestCounter();
  expect(toTheLimit(() => count("203.0.113.7", 0))).toEqual(new Set([0]));
  expect([count("203.0.113.7", 15_500), count("203.0.113.8", 15_500)]).toEqual([45, 0]);
  expect(count("203.0.113.7", 60_000)).toBe(0);
});

test("a crowd of addresses empties the counts, and does not grow them", () => {
  const count = requestCounter(3);
  toTheLimit(() => count("203.0.113.7", 0));
  for (const last of [1, 2, 3]) count(`198.51.100.${last}`, 0);
  expect(count("203.0.113.7", 0)).toBe(0);
});

test("routes count by the platform's header on Vercel, and leave it to the gate elsewhere", () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const ask = () => throttledOnVercel(from("203.0.113.1"));
  toTheLimit(ask);
  vi.stubEnv("VERCEL", "1");
  expect(toTheLimit(ask)).toEqual(new Set([undefined]));
  expect(ask()?.status).toBe(429);
});

test("only what fails its signature is counted or refused", () => {
  const ask = (status) => throttledUnlessSigned(from("203.0.113.2"), new Response(null, { status })).status;
  toTheLimit(() => ask(202));
  expect(toTheLimit(() => ask(401))).toEqual(new Set([401]));
  expect([ask(401), ask(202)]).toEqual([429, 202]);
});
