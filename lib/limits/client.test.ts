import { expect, test } from "vitest";
import { clientFinder, networkOf } from "./client.ts";

test.for([
  ["a direct caller", "203.0.113.7", undefined, "203.0.113.7"],
  ["a direct caller who names another", "203.0.113.7", "127.0.0.1", "203.0.113.7"],
  ["the operator", "::ffff:127.0.0.1", undefined, undefined],
  ["a proxy on loopback", "::1", "198.51.100.1, 203.0.113.7", "203.0.113.7"],
  ["a named proxy", "::ffff:10.1.2.3", "198.51.100.1,203.0.113.7:4711", "203.0.113.7"],
  ["two proxies", "127.0.0.1", "198.51.100.1, [2001:db8::7]:443, 10.0.0.9", "2001:db8::7"],
  ["a proxy that names nobody", "10.0.0.9", "203.0.113.7, unknown", "10.0.0.9"],
])("the client behind %s", ([, peer = "", forwardedFor, client]) => {
  expect(clientFinder("10.0.0.0/8, fd00::1")(peer, forwardedFor)).toBe(client);
});

test.for(["proxy.internal", "10.0.0.0/33", "10.0.0.0/"])("the proxy %j is refused", (proxy) => {
  expect(() => clientFinder(proxy)).toThrow(`DOCKET_PROXIES: "${proxy}" is not an address`);
});

test("an IPv6 network is one client, and IPv4 addresses are each their own", () => {
  const clientsAmong = (...addresses) => new Set(addresses.map(networkOf)).size;
  expect(clientsAmong("2001:db8::1", "2001:0DB8:0:0:a:b:c:d", "2001:db8::a:b:c:d")).toBe(1);
  expect(clientsAmong("2001:db8::1", "2001:db8::1:a:b:c:d", "2001:db8:1::")).toBe(3);
  expect(clientsAmong("::ffff:203.0.113.7", "203.0.113.7", "::ffff:203.0.113.8")).toBe(2);
});
