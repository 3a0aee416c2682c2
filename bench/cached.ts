/** The cached `/api/cases` against bare route handlers, in an app of their own under the same server. */
import { once } from "node:events";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { Agent, get } from "node:http";
import { join } from "node:path";
import { execa } from "execa";
import { inScratch, inTurns, report } from "./compare.ts";
import { makeCases } from "./made-cases.ts";
import { serve } from "./served.ts";

const connections = 8;
const agent = new Agent({ keepAlive: true });

async function perSecond(url: string, ms = 1500): Promise<number> {
  const began = performance.now();
  let answered = 0;
  async function client() {
    while (performance.now() - began < ms) {
      const [response] = await once(get(url, { agent }), "response");
      if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}.`);
      await once(response.resume(), "end");
      answered += 1;
    }
  }
  await Promise.all(Array.from({ length: connections }, client));
  return (1000 * answered) / (performance.now() - began);
}

/** Each handler answers with a constant. The app is inside the checkout, so that it finds Next.js. */
async function serveBare(bodies: string[]) {
  const cwd = join(import.meta.dirname, "../.docket/bare-app");
  for (const [name, body] of bodies.entries()) {
    await mkdir(join(cwd, `app/${name}`), { recursive: true });
    await writeFile(
      join(cwd, `app/${name}/route.js`),
      `export const dynamic = "force-dynamic";
      const body = Buffer.from(${JSON.stringify(body)});
      export const GET = () => new Response(body, { headers: { "content-type": "application/json" } });`,
    );
  }
  await writeFile(join(cwd, "next.config.mjs"), "export default {};");
  await execa({ cwd, preferLocal: true, env: { NEXT_TELEMETRY_DISABLED: "1" } })`next build --webpack`;
  const server = execa({
    cwd,
    reject: false,
    env: { NODE_ENV: "production" },
  })`node --input-type=commonjs -e ${`
    const app = require("next")({ quiet: true });
    app.prepare().then(() => {
      const server = require("http").createServer(app.getRequestHandler());
      server.listen(0, "127.0.0.1", () => console.log(server.address().port));
    });`}`;
  const [port] = await once(server.stdout, "data");
  return {
    url: `http://127.0.0.1:${Number(port)}`,
    async [Symbol.asyncDispose]() {
      server.kill("SIGKILL");
      await server;
      await rm(cwd, { recursive: true });
    },
  };
}

await inScratch(async (folder) => {
  await using docket = await serve(folder, (db) => makeCases(db, 500));
  const paths = ["/api/cases?repo=demo-org/router&issue=10", "/api/cases?repo=demo-org/router", "/api/cases"];
  const bodies = await Promise.all(paths.map(docket.read));
  await using bare = await serveBare([...bodies, "{}"]);

  const rows: string[][] = [];
  for (const [place, body] of bodies.entries()) {
    const sides = {
      docket: () => perSecond(docket.url + paths[place]),
      same: () => perSecond(`${bare.url}/${place}`),
      empty: () => perSecond(`${bare.url}/${bodies.length}`),
    };
    await inTurns(place === 0 ? 3 : 1, sides);
    const rate = await inTurns(5, sides);
    const against = (other: number) => `${Math.round(other)}/s (${(rate.docket / other).toFixed(2)}×)`;
    const size = `${JSON.parse(body).cases.length}, ${(body.length / 1000).toFixed(1)} kB`;
    rows.push([size, `${Math.round(rate.docket)}/s`, against(rate.same), against(rate.empty)]);
  }
  agent.destroy();
  report(["Cases in the answer", "Docket", "Bare, with the same bytes", "Bare, with `{}`"], rows);
});
