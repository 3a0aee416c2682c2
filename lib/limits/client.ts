/** Who sent a request, by what the sender cannot choose. */
import { BlockList, isIP } from "node:net";

const familyOf = (address: string) => (isIP(address) === 6 ? "ipv6" : "ipv4");

function matcher(networks: string[]): (address: string) => boolean {
  const list = new BlockList();
  for (const network of networks) {
    const [, address = "", bits] = network.match(/^([^/]+)(?:\/(\d+))?$/) ?? [];
    const widest = isIP(address) === 6 ? 128 : 32;
    if (!isIP(address) || Number(bits) > widest)
      throw new Error(`DOCKET_PROXIES: "${network}" is not an address, or a range such as 10.0.0.0/8.`);
    list.addSubnet(address, Number(bits ?? widest), familyOf(address));
  }
  return (address) => list.check(address, familyOf(address));
}

const loopback = ["127.0.0.0/8", "::1"];
const isLoopback = matcher(loopback);

/**
 * Each proxy adds its own peer to the end of X-Forwarded-For, so the header is believed from the end for as
 * long as a trusted proxy wrote it. A direct caller on this machine is nobody's client.
 */
export function clientFinder(proxies = "") {
  const isProxy = matcher([...loopback, ...(proxies.match(/[^\s,]+/g) ?? [])]);
  return (peer: string, forwardedFor?: string): string | undefined => {
    if (forwardedFor === undefined) return isLoopback(peer) ? undefined : peer;
    const hops = forwardedFor.split(",");
    let client = peer;
    while (isProxy(client)) {
      const hop = withoutPort(hops.pop()?.trim() ?? "");
      if (!isIP(hop)) break;
      client = hop;
    }
    return client;
  };
}

const withoutPort = (hop: string) => hop.replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2");

/** An IPv6 subscriber can choose any address in a /64. */
export function networkOf(address: string): string {
  const plain = address.replace(/^::ffff:(?=\d+\.)/i, "");
  if (!plain.includes(":")) return plain;
  const [head = [], tail = []] = plain.split("::").map((side) => side.split(":").filter(Boolean));
  const zeros = Array.from({ length: 8 - head.length - tail.length }, () => "0");
  return [...head, ...zeros, ...tail]
    .slice(0, 4)
    .map((group) => Number.parseInt(group, 16))
    .join(":");
}
