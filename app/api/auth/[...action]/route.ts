import { handleAuth } from "#lib/auth/sign-in.ts";
import { readEnv } from "#lib/config/env.ts";

const handle = (request: Request) => handleAuth(readEnv(), request);

export { handle as GET, handle as POST };
