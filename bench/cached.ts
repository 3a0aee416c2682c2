/** The cached `/api/cases` against bare route handlers that answer with a constant. */
import { once } from "node:events";
import { Agent, get } from "node:http";
import { perSecond, serveBare } from "./bare-app.ts";
import { inScratch, inTurns, report } from "./compare.ts";
import { makeCases } from "./made-cases.ts";
import { serve } from "./served.ts";

const agent = new Agent({ keepAlive: true, timeout: 2000 });

const rateOf = (url: string) =>
  perSecond(async () => {
    const [response] = await once(get(url, { agent }), "response");
    if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}.`);
    await once(response.resume(), "end");
  }, 8);

const constant = (body: string) => `const body = Buffer.from(${JSON.stringify(body)});
  export const GET = () => new Response(body, { headers: { "content-type": "application/json" } });`;

await inScratch(async (folder) => {
  await using docket = await serve(folder, (db) => makeCases(db, 500));
  const paths = ["/api/cases?repo=demo-org/router&issue=10", "/api/cases?repo=demo-org/router", "/api/cases"];
  const bodies = await Promise.all(paths.map(docket.read));
  await using bare = await serveBare([...bodies, "{}"].map(constant));

  const rows: string[][] = [];
  for (const [place, body] of bodies.entries()) {
    const sides = {
      docket: () => rateOf(docket.url + paths[place]),
      same: () => rateOf(`${bare.url}/${place}`),
      empty: () => rateOf(`${bare.url}/${bodies.length}`),
    };
    await inTurns(place === 0 ? 2 : 1, sides);
    const rate = await inTurns(3, sides);
    const against = (other: number) => `${Math.round(other)}/s (${(rate.docket / other).toFixed(2)}×)`;
    const size = `${JSON.parse(body).cases.length}, ${(body.length / 1000).toFixed(1)} kB`;
    rows.push([size, `${Math.round(rate.docket)}/s`, against(rate.same), against(rate.empty)]);
  }
  agent.destroy();
  report(["Cases in the answer", "Docket", "Bare, with the same bytes", "Bare, with `{}`"], rows);
});
