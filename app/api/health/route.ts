import { getDocket } from "#app/docket.ts";
import { deliveries } from "#db/schema.ts";
import { log } from "#lib/config/log.ts";
import { throttledOnVercel } from "#lib/limits/requests.ts";

export const dynamic = "force-dynamic";

export async function GET(request: Request) {
  const refusal = throttledOnVercel(request);
  if (refusal) return refusal;
  try {
    await (await getDocket()).db.select({ id: deliveries.id }).from(deliveries).limit(1);
    return Response.json({ status: "ok" });
  } catch (err) {
    log.error({ err }, "The health check failed");
    return Response.json(
      { status: "The database cannot be used. The server's log says why." },
      { status: 503 },
    );
  }
}
