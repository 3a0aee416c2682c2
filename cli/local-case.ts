/** What `run` and `eval` share. */
import { basename, resolve } from "node:path";
import { execa } from "execa";
import type { Env } from "#lib/config/env.ts";
import { log } from "#lib/config/log.ts";
import { printable } from "#lib/config/printable.ts";
import { settingsPath } from "#lib/config/settings.ts";
import { type Machine, type Until, withTemporaryDatabase } from "#lib/local/case.ts";
import type { Checkout } from "#lib/local/forge.ts";
import { languageModel } from "#lib/models/model.ts";
import type { Host } from "#lib/workspace/types.ts";
import { cacheDirectory, openRepository, withLocalHost } from "./local-host.ts";

export const say = (line: string) => console.error(printable(line));

export const dollars = (usd: number) => `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;

export async function openCheckout(directory: string) {
  const repository = await openRepository(directory);
  const commit = await repository.resolve("HEAD", "The revision");
  // Without this flag, `git status` would rewrite the index.
  const git = (...args: string[]) =>
    execa("git", ["--no-optional-locks", "-C", directory, ...args], {
      reject: false,
      stripFinalNewline: false,
    });
  const checkout: Checkout = {
    name: basename(resolve(directory)),
    gitDir: repository.gitDir,
    branch: (await git("branch", "--show-current")).stdout.trim() || commit.slice(0, 12),
    commit,
    settings: Buffer.from((await git("cat-file", "blob", `${commit}:${settingsPath}`)).stdout),
  };
  const isDirty = async () => (await git("status", "--porcelain")).stdout !== "";
  return { repository, checkout, isDirty };
}

/** Throws unless every model that the work needs has a name and a way to reach it. */
export function requireModels(env: Env, until: Until): void {
  const triage = env.DOCKET_TRIAGE_MODEL ?? env.DOCKET_MODEL;
  for (const name of until === "triage" ? [triage] : [env.DOCKET_MODEL, triage]) {
    if (!name)
      throw new Error("No model is set up. Set DOCKET_MODEL to provider/id, and that provider's key.");
    languageModel(env, name);
  }
}

/** A temporary database and the CLI's sandboxes, none of which outlive the job. */
export function withMachine<Result>(
  env: Env,
  gitDir: string,
  job: (machine: Machine, host: Host) => Promise<Result>,
) {
  // The engine's failures are told in plain words, and would otherwise come a second time as JSON.
  if (!process.env.DOCKET_LOG_LEVEL) log.level = "silent";
  return withLocalHost({ gitDir }, (host, name) =>
    withTemporaryDatabase(cacheDirectory(), (db) =>
      job({ env, db, sandboxes: host.sandboxes, name, say }, host),
    ),
  );
}
