/** Who may use the set-up page: the one browser that first brought the key, until set-up is finished. */
import { createHash, randomBytes } from "node:crypto";
import { ne } from "drizzle-orm";
import { setup } from "#db/setup-schema.ts";
import type { Docket } from "#lib/runtime.ts";

export type Step = "app" | "model" | "start" | "install" | "closed";

export type Session = { docket: Docket; cookie: string; step: Step; sealed: string | null };

export const cookieName = "docket-setup";

export const appVariables = ["GITHUB_APP_ID", "GITHUB_APP_PRIVATE_KEY", "GITHUB_WEBHOOK_SECRET"] as const;

const minKeyLength = 20;

export const newSecret = () => randomBytes(24).toString("base64url");

const hash = (secret: string) => createHash("sha256").update(secret).digest("hex");

/** An App that was configured by hand never opens it. */
export async function isOpen({ db, env }: Docket): Promise<boolean> {
  if (env.isPreview) return false;
  const [row] = await db.select().from(setup);
  if (row && row.step !== "app") return row.step !== "closed";
  return appVariables.every((name) => !env[name]);
}

/** Trades the key for a cookie, once. That ends any earlier session. */
export async function enter(docket: Docket, key: string): Promise<string> {
  const expected = docket.env.variables.DOCKET_SETUP_KEY ?? "";
  const another = docket.env.VERCEL
    ? "Give DOCKET_SETUP_KEY a new value, and deploy again."
    : "Start Docket again, and it prints a new link.";
  if (!(await isOpen(docket))) throw new Error("Set-up is closed.");
  if (expected.length < minKeyLength)
    throw new Error(`Set DOCKET_SETUP_KEY to ${minKeyLength} or more random characters first.`);
  if (hash(key) !== hash(expected))
    throw new Error(`This is not the current key. Check it, or get a new one. ${another}`);

  const cookie = newSecret();
  const hashes = { keyHash: hash(key), sessionHash: hash(cookie), sealed: null };
  const entered = await docket.db
    .insert(setup)
    .values({ step: "app", ...hashes })
    .onConflictDoUpdate({ target: setup.isOnlyRow, set: hashes, setWhere: ne(setup.keyHash, hashes.keyHash) })
    .returning();
  if (entered.length === 0) throw new Error(`This key has been used. ${another}`);
  return cookie;
}

export async function findSession(docket: Docket, cookie = ""): Promise<Session | undefined> {
  const [row] = await docket.db.select().from(setup);
  if (row?.sessionHash !== hash(cookie) || !(await isOpen(docket))) return;
  // An App's secrets are lost with the cookie that sealed them, or with the data folder's file.
  const hasApp = docket.env.GITHUB_APP_ID || row.sealed;
  return { docket, cookie, step: hasApp ? row.step : "app", sealed: row.sealed };
}

/** Goes to GitHub and back, so it must not give the cookie away. */
export const stateOf = ({ cookie }: Session) => hash(`state ${cookie}`).slice(0, 32);

export async function goTo({ docket }: Session, step: Step): Promise<void> {
  await docket.db.update(setup).set({ step, ...(step === "closed" && { sealed: null }) });
}
