import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { readViewer, type Viewer } from "#lib/auth/session.ts";
import { readEnv } from "#lib/config/env.ts";

/** Each page calls this itself, since a layout does not run again for every request beneath it. */
export async function requireViewer(path: string): Promise<Viewer> {
  const viewer = await readViewer(readEnv(), await headers());
  return viewer ?? redirect(`/sign-in?${new URLSearchParams({ callbackUrl: path })}`);
}
