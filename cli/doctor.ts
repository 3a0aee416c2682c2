import { readEnv } from "#lib/config/env.ts";
import { check } from "#lib/setup/check.ts";
import { diagnoseWithoutDatabase } from "#lib/setup/doctor.ts";
import { operate, Unopened } from "./operations.ts";

/** Gives the exit code: 1 if any check failed. */
export async function doctor({ json, live = false }: { json?: boolean; live?: boolean }): Promise<number> {
  const env = readEnv();
  if (live) console.error("Running the sandbox contract, which can take some minutes.");
  const checks = await operate(env, "doctor", live).catch(async (error) =>
    error instanceof Unopened
      ? diagnoseWithoutDatabase(env, error)
      : [await check("start", "Correct that, and run doctor again.", () => Promise.reject(error))],
  );

  const width = Math.min(Math.max(...checks.map(({ name }) => name.length)), 14);
  const lines = checks.map(({ name, status, hint }) => `${status.padEnd(4)}  ${name.padEnd(width)}  ${hint}`);
  console.log(json ? JSON.stringify({ checks }, null, 2) : lines.join("\n"));
  return checks.some(({ status }) => status === "fail") ? 1 : 0;
}
