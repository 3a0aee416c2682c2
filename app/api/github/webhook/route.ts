import { after } from "next/server";
import { getDocket } from "#app/docket.ts";
import { receiveWebhook } from "#lib/intake/webhook.ts";
import { throttledUnlessSigned } from "#lib/limits/requests.ts";

export async function POST(request: Request) {
  const docket = await getDocket();
  const response = await receiveWebhook(docket, request);
  if (response.status === 202) after(() => docket.wake({ name: "deliveries" }));
  return throttledUnlessSigned(request, response);
}
