/** Keeps a step's variables: in force and on disk, or on Vercel, sealed until the operator has set them. */
import { decode, encode } from "@auth/core/jwt";
import { z } from "zod";
import { setup } from "#db/setup-schema.ts";
import { readEnv } from "#lib/config/env.ts";
import { cookieName, type Session } from "./session.ts";
import { addVariables, readVariables, type Variables, variablesFile } from "./variables-file.ts";

const seal = ({ cookie }: Session) => ({ secret: cookie, salt: cookieName });

export async function keep(session: Session, variables: Variables): Promise<void> {
  const { db, env } = session.docket;
  if (env.VERCEL) {
    const token = { variables: { ...(await unseal(session)), ...variables } };
    await db.update(setup).set({ sealed: await encode({ token, ...seal(session) }) });
    return;
  }
  addVariables(variablesFile(env), variables);
  // Pages read the process's environment, and jobs read the running Docket's. So no restart is needed.
  Object.assign(process.env, variables);
  Object.assign(env, readEnv({ ...env.variables, ...variables }));
}

async function unseal(session: Session): Promise<Variables> {
  const token = await decode({ token: session.sealed ?? undefined, ...seal(session) });
  return z.record(z.string(), z.string()).parse(token?.variables ?? {});
}

/** What was kept, unless this deployment already has all of it. */
export async function variablesToSet(session: Session): Promise<Variables | undefined> {
  const sealed = await unseal(session);
  return Object.keys(sealed).every((name) => session.docket.env.variables[name]) ? undefined : sealed;
}

/** The names that the environment sets otherwise, and would win again at the next start. */
export function outranked({ docket: { env } }: Session, variables: Variables): string[] {
  const saved = readVariables(variablesFile(env));
  return Object.keys(variables).filter(
    (name) => ![undefined, saved[name], variables[name]].includes(env.variables[name]),
  );
}
