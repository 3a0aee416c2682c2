/** A small npm registry on loopback, which Docket finds the way it finds any other. */
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { scratch } from "./proofs.ts";

/** Serves until the test ends, and keeps the path and headers of every request. */
export async function serve(listener: RequestListener) {
  const requests: { url: string; authorization: string | undefined }[] = [];
  const server = createServer((request, response) => {
    requests.push({ url: request.url ?? "", authorization: request.headers.authorization });
    listener(request, response);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, port, requests };
}

/** A package whose only export is its own name and version. */
function pack(manifest: { name: string; version: string }): Buffer {
  const folder = mkdtempSync(join(scratch, "package-"));
  mkdirSync(join(folder, "package"));
  writeFileSync(join(folder, "package/package.json"), JSON.stringify(manifest));
  writeFileSync(join(folder, "package/index.js"), `module.exports = "${manifest.name} ${manifest.version}";`);
  return execFileSync("tar", ["-cz", "-C", folder, "package"]);
}

export async function startRegistry(
  ...manifests: ({ name: string; version: string } & Record<string, unknown>)[]
) {
  const packages = manifests.map((manifest) => {
    const tarball = pack(manifest);
    const integrity = `sha512-${createHash("sha512").update(tarball).digest("base64")}`;
    return {
      manifest,
      tarball,
      integrity,
      path: `/${manifest.name}/-/${manifest.name}-${manifest.version}.tgz`,
    };
  });
  let gate = Promise.resolve();
  const server = await serve(async ({ url, headers }, response) => {
    await gate;
    const file = packages.find(({ path }) => path === url);
    if (file) return void response.end(file.tarball);
    const versions = packages
      .filter(({ manifest }) => url === `/${manifest.name}`)
      .map(({ manifest, integrity, path }) => [
        manifest.version,
        { ...manifest, dist: { integrity, tarball: `http://${headers.host}${path}` } },
      ]);
    response.writeHead(versions.length > 0 ? 200 : 404, { "content-type": "application/json" });
    response.end(JSON.stringify({ name: url?.slice(1), versions: Object.fromEntries(versions) }));
  });
  vi.stubEnv("npm_config_registry", server.url);
  onTestFinished(() => void vi.unstubAllEnvs());

  /** Keeps every answer back until the function that it gives is called. */
  function hold(): () => void {
    const { promise, resolve } = Promise.withResolvers<void>();
    gate = promise;
    return resolve;
  }
  return { ...server, packages, hold };
}
