/** API tokens. One stands for the person who made it and grants nothing more: permission is still asked of GitHub. */
import { hash, randomBytes } from "node:crypto";
import { and, desc, eq, gt, sql } from "drizzle-orm";
import { type Db, fromNow } from "#db/connect.ts";
import { tokens } from "#db/console-schema.ts";
import type { Viewer } from "./session.ts";

const shown = {
  id: tokens.id,
  name: tokens.name,
  createdAt: tokens.createdAt,
  expiresAt: tokens.expiresAt,
  usedAt: tokens.usedAt,
};

// The secret is 256 random bits, so a slow hash would add nothing.
const hashOf = (secret: string) => hash("sha256", secret);

export async function createToken(db: Db, { login, id: accountId }: Viewer, name: string, days: number) {
  const secret = `docket_${randomBytes(32).toString("base64url")}`;
  const [token] = await db
    .insert(tokens)
    .values({ hash: hashOf(secret), name, login, accountId, expiresAt: fromNow(days * 86_400_000) })
    .returning(shown);
  return { ...token, secret };
}

export function listTokens(db: Db, viewer: Viewer) {
  return db.select(shown).from(tokens).where(eq(tokens.accountId, viewer.id)).orderBy(desc(tokens.id));
}

/** Returns its name, if it was the viewer's. */
export async function revokeToken(db: Db, viewer: Viewer, id: number): Promise<string | undefined> {
  const [token] = await db
    .delete(tokens)
    .where(and(eq(tokens.id, id), eq(tokens.accountId, viewer.id)))
    .returning(shown);
  return token?.name;
}

export async function viewerOfToken(db: Db, secret: string): Promise<Viewer | undefined> {
  const [viewer] = await db
    .update(tokens)
    .set({ usedAt: sql`now()` })
    .where(and(eq(tokens.hash, hashOf(secret)), gt(tokens.expiresAt, sql`now()`)))
    .returning({ login: tokens.login, id: tokens.accountId, token: tokens.name });
  return viewer;
}
