/** One real Postgres server for the whole test run. */
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, globSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { startNeonProxy } from "./neon.ts";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

export async function startPostgres() {
  const directory = mkdtempSync(join(tmpdir(), "docket-postgres-"));
  // Postgres refuses to run as root.
  const nobody = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : undefined;
  if (nobody) chownSync(directory, nobody.uid, nobody.gid);
  const PATH = [...globSync("/usr/lib/postgresql/*/bin"), process.env.PATH].join(delimiter);
  const run = (program, ...args) =>
    execFileSync(program, ["-D", join(directory, "data"), ...args], {
      ...nobody,
      cwd: directory,
      env: { PATH },
      stdio: "pipe",
    });

  const port = await freePort();
  run("initdb", "--username=docket", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync");
  const options = `-p ${port} -k ${directory} -c listen_addresses=127.0.0.1 -c fsync=off -c max_connections=200`;
  const start = (verb) =>
    run("pg_ctl", verb, "--wait", "--mode=immediate", "--log", join(directory, "log"), "-o", options);
  start("start");
  return {
    /** As after a crash. */
    restart: () => start("restart"),
    url: `postgres://docket@127.0.0.1:${port}`,
    stop() {
      run("pg_ctl", "stop", "--mode=immediate");
      rmSync(directory, { recursive: true });
    },
  };
}

export default async function setup(project) {
  const { url, stop } = await startPostgres();
  const neon = await startNeonProxy(new URL(url).port);
  project.provide("postgresUrl", url);
  project.provide("neonProxy", neon.url);
  // DOCKET_TEST_NEON=1 sends every fixture's queries through Neon's driver.
  project.provide("driver", process.env.DOCKET_TEST_NEON ? { DOCKET_NEON_PROXY: neon.url } : {});
  return () => {
    neon.close();
    stop();
  };
}
