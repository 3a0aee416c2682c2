import { getDocket } from "#app/docket.ts";
import { handleInngest } from "#inngest/handler.ts";
import { readEnv } from "#lib/config/env.ts";
import { throttledUnlessSigned } from "#lib/limits/requests.ts";

export const maxDuration = 300;

const handle = async (request: Request) =>
  throttledUnlessSigned(request, await handleInngest(readEnv(), getDocket, request));

export { handle as GET, handle as POST, handle as PUT };
