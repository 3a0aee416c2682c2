/** What an operator's commands do to a Docket: in its server if one is running, or else in this process. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Env } from "#lib/config/env.ts";
import { backUp } from "#lib/data/backup.ts";
import { forgetRepository } from "#lib/data/forget.ts";
import { createDocket, type Docket, openDatabase } from "#lib/runtime.ts";
import { diagnose } from "#lib/setup/doctor.ts";
import { askServer, type Call } from "./control.ts";

const operations = {
  doctor: (docket: Docket, live: unknown) => diagnose(docket, { isLive: live === true }),
  backup: ({ db }: Docket, file: unknown) => backUp(db, z.string().parse(file)),
  forget: (docket: Docket, input: unknown) =>
    forgetRepository(docket, ...z.tuple([z.string(), z.boolean()]).parse(input)),
};

type Name = keyof typeof operations;
type Result<Of extends Name> = Awaited<ReturnType<(typeof operations)[Of]>>;

export function perform(docket: Docket, { name, input }: Call): Promise<unknown> {
  return operations[z.enum(Object.keys(operations) as Name[]).parse(name)](docket, input);
}

/** Opening would make an empty database, and a backup from the wrong folder would then seem to work. */
export function requireDatabase({ DATABASE_URL, DOCKET_DATA_DIR }: Env): void {
  if (DATABASE_URL || existsSync(join(DOCKET_DATA_DIR, "postgres"))) return;
  throw new Error(
    `There is no database in ${DOCKET_DATA_DIR}. Set DOCKET_DATA_DIR or DATABASE_URL as Docket has it.`,
  );
}

export async function operate<Of extends Name>(env: Env, name: Of, input: unknown): Promise<Result<Of>> {
  const answer = await askServer(env, { name, input });
  if (answer) {
    console.error(`The server that is running on ${env.DOCKET_DATA_DIR} answered.`);
    return answer.result as Result<Of>;
  }
  if (name !== "doctor") requireDatabase(env);
  // Looking at a shared database must not change its schema under the workers that use it.
  const { db, close } = await openDatabase(env, env.DATABASE_URL ? { migrations: false } : {});
  try {
    return (await perform(
      createDocket(env, db, async () => {}),
      { name, input },
    )) as Result<Of>;
  } finally {
    await close();
  }
}
