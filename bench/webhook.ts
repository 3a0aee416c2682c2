/** Deliveries stored on PGlite, while the job runner works through them, against a route that only checks the signature. */
import { setTimeout as sleep } from "node:timers/promises";
import { perSecond, serveBare } from "./bare-app.ts";
import { inScratch, inTurns, report } from "./compare.ts";
import { sender } from "./deliveries.ts";
import { serve } from "./served.ts";

const checksOnly = (secret: string) => `import { createHmac, timingSafeEqual } from "node:crypto";
  export async function POST(request) {
    const digest = createHmac("sha256", "${secret}").update(await request.bytes()).digest("hex");
    const isSigned = timingSafeEqual(Buffer.from("sha256=" + digest), Buffer.from(request.headers.get("x-hub-signature-256")));
    return Response.json({}, { status: isSigned ? 202 : 401 });
  }`;

await inScratch(async (folder) => {
  await using docket = await serve(folder, async () => {});
  const secret = docket.github.env.GITHUB_WEBHOOK_SECRET;
  await using bare = await serveBare([checksOnly(secret)]);
  using toDocket = sender(`${docket.url}/api/github/webhook`, secret);
  using toBare = sender(`${bare.url}/0`, secret);

  const rows: string[][] = [];
  for (const connections of [1, 32]) {
    const sides = {
      bare: () => perSecond(toBare.send, connections, 3000),
      async docket() {
        const rate = await perSecond(toDocket.send, connections, 3000);
        // The bare route's turn must not share the machine with what is left to handle.
        await sleep(rate * 12);
        return rate;
      },
    };
    await inTurns(1, sides);
    const rate = await inTurns(3, sides);
    rows.push([
      `${connections}`,
      ...[rate.docket, rate.bare].map((each) => `${Math.round(each)}/s`),
      `${(rate.docket / rate.bare).toFixed(2)}×`,
    ]);
  }
  report(["Connections", "Stored by Docket", "Checked by a bare route", "Ratio"], rows);
});
