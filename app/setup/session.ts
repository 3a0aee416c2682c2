import { cookies } from "next/headers";
import { getDocket } from "#app/docket.ts";
import { cookieName, findSession } from "#lib/setup/session.ts";

export const currentSession = async () =>
  findSession(await getDocket(), (await cookies()).get(cookieName)?.value);
