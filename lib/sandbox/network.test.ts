import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { sandboxes, scratch } from "#testing/proofs.ts";
import { serve, startRegistry } from "#testing/registry.ts";

async function install(script: string, hosts: string[] = []) {
  const sandbox = await sandboxes.create("install", { network: { registries: ["npm"], hosts } });
  await sandbox.start("install", { script, timeoutMs: 100_000 });
  const finished = await sandbox.wait("install", 100_000);
  return typeof finished === "string" ? finished : `${finished.stdout}${finished.stderr}`;
}

/** Prints the status that the proxy gives to a plain request, and then to a tunnel. */
const ask = (port: number, host = "127.0.0.1") => `
  for request in "GET http://${host}:${port}/" "CONNECT ${host}:${port}"; do
    exec 3<>/dev/tcp/127.0.0.1/\${http_proxy##*:}
    printf '%s HTTP/1.1\\r\\nHost: any\\r\\n\\r\\n' "$request" >&3
    read -r _ status _ <&3; printf '%s ' "$status"
  done`;

test("an install reaches the registry and the hosts that it was given, and no other", async () => {
  const registry = await startRegistry();
  const extra = await serve((_, response) => response.end());
  const other = await serve((_, response) => response.end());
  vi.stubEnv("DOCKET_PRIVATE_REGISTRIES", `127.0.0.1:${extra.port}, 127.0.0.1:${other.port}`);
  const script = [registry, extra, other].map(({ port }) => ask(port)).join("\n");

  expect(await install(`${script}; exit 1`, [`127.0.0.1:${extra.port}`])).toBe(
    `404 200 200 200 403 403 Docket refused a connection to 127.0.0.1:${other.port}, which is not an allowed registry.\n`,
  );
  expect(other.requests).toEqual([]);
});

test("a repository's own hosts are not reached at a private address, by name or by number", async () => {
  const { port, requests } = await serve((_, response) => response.end());
  const hosts = ["127.0.0.1", "localhost"];
  const printed = await install(
    `${hosts.map((host) => ask(port, host)).join("\n")}; exit 1`,
    hosts.map((host) => `${host}:${port}`),
  );

  expect(printed).toMatch(
    /^502 502 502 502 .* 127.0.0.1:\d+, a private address .*\n.* localhost:\d+, a private address/,
  );
  expect(requests).toEqual([]);
});

test("the machine's registry token stays outside", async () => {
  const registry = await startRegistry({ name: "pad", version: "1.0.0" });
  const npmrc = join(scratch, "npmrc");
  writeFileSync(npmrc, `//127.0.0.1:${registry.port}/:_authToken=token-in-a-file\n`);
  vi.stubEnv("npm_config_userconfig", npmrc);
  vi.stubEnv("npm_config_registry", registry.url.replace("//", "//user:token-in-the-address@"));
  const seen = await install("npm view pad@1.0.0 name; env; cat ~/.npmrc /proc/*/cmdline");

  expect(seen).toMatch(/^pad\n/);
  expect(seen).not.toMatch(/token-in-/);
  expect(registry.requests.filter(({ authorization }) => authorization)).toEqual([]);
});
