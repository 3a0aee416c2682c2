/** Bare route handlers, in an app of their own under the same server as Docket's. */
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";

/** Serves each source at its index. The app is inside the checkout, so that it finds Next.js. */
export async function serveBare(handlers: string[]) {
  const cwd = join(import.meta.dirname, "../.docket/bare-app");
  for (const [name, source] of handlers.entries()) {
    await mkdir(join(cwd, `app/${name}`), { recursive: true });
    await writeFile(join(cwd, `app/${name}/route.js`), `export const dynamic = "force-dynamic";\n${source}`);
  }
  await writeFile(join(cwd, "next.config.mjs"), "export default {};");
  await execa({ cwd, preferLocal: true, env: { NEXT_TELEMETRY_DISABLED: "1" } })`next build --webpack`;
  const server = execa({
    cwd,
    reject: false,
    ipc: true,
    env: { NODE_ENV: "production" },
  })`node --input-type=commonjs -e ${`
    const app = require("next")({ quiet: true });
    app.prepare().then(() => {
      const server = require("http").createServer(app.getRequestHandler());
      server.listen(0, "127.0.0.1", () => process.send(server.address().port));
    });`}`;
  const port = await server.getOneMessage();
  return {
    url: `http://127.0.0.1:${Number(port)}`,
    async [Symbol.asyncDispose]() {
      server.kill("SIGKILL");
      await server;
      await rm(cwd, { recursive: true });
    },
  };
}

/** How many times a second `connections` clients can do it, each waiting for its last answer. */
export async function perSecond(
  request: () => Promise<unknown>,
  connections: number,
  ms = 1500,
): Promise<number> {
  const began = performance.now();
  let answered = 0;
  async function client() {
    for (; performance.now() - began < ms; answered++) await request();
  }
  await Promise.all(Array.from({ length: connections }, client));
  return (1000 * answered) / (performance.now() - began);
}
