import { handleAuth } from "#lib/auth/sign-in.ts";
import { readEnv } from "#lib/config/env.ts";
import { throttledOnVercel } from "#lib/limits/requests.ts";

const handle = (request: Request) => throttledOnVercel(request) ?? handleAuth(readEnv(), request);

export { handle as GET, handle as POST };
