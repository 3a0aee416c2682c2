import { getDocket } from "#app/docket.ts";
import { probeStorage } from "#db/probe.ts";
import { log } from "#lib/config/log.ts";
import { throttledOnVercel } from "#lib/limits/requests.ts";

export const dynamic = "force-dynamic";

export async function GET(request: Request) {
  const refusal = throttledOnVercel(request);
  if (refusal) return refusal;
  try {
    await probeStorage((await getDocket()).db);
    return Response.json({ status: "ok" });
  } catch (err) {
    log.error({ err }, "The health check failed");
    return Response.json(
      { status: "The database cannot store deliveries. The server's log says why." },
      { status: 503 },
    );
  }
}
