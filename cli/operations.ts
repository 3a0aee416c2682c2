/** What an operator's commands do to a Docket: in its server if one is running, or else in this process. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Env } from "#lib/config/env.ts";
import { messageOf } from "#lib/config/log.ts";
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

export class Unopened extends Error {}

const hasDatabase = (env: Env) => !!env.DATABASE_URL || existsSync(join(env.DOCKET_DATA_DIR, "postgres"));

/** Opening would make an empty database, and a backup from the wrong folder would then seem to work. */
export function requireDatabase(env: Env): void {
  if (hasDatabase(env)) return;
  throw new Error(
    `There is no database in ${env.DOCKET_DATA_DIR}. Set DOCKET_DATA_DIR or DATABASE_URL as Docket has it.`,
  );
}

export async function operate<Of extends Name>(env: Env, name: Of, input: unknown): Promise<Result<Of>> {
  const answer = await askServer(env, { name, input });
  if (answer) {
    console.error(`The server that is running on ${env.DOCKET_DATA_DIR} answered.`);
    return answer.result as Result<Of>;
  }
  if (name !== "doctor") requireDatabase(env);
  // A backup just after an upgrade must be of the old schema, and a shared one must not change under its workers.
  const options = hasDatabase(env) ? { migrations: false as const } : {};
  const { db, close } = await openDatabase(env, options).catch((error) => {
    throw new Unopened(messageOf(error));
  });
  try {
    return (await perform(
      createDocket(env, db, async () => {}),
      { name, input },
    )) as Result<Of>;
  } finally {
    await close();
  }
}
