import { ops } from "#app/api/ops/routes.ts";
import { throttledOnVercel } from "#lib/limits/requests.ts";

export const dynamic = "force-dynamic";

const handle = (request: Request) => throttledOnVercel(request) ?? ops.fetch(request);

export { handle as DELETE, handle as GET, handle as PATCH, handle as POST, handle as PUT };
