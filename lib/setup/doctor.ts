/** Tries each part that Docket depends on. It never throws: a fault is a failed check, with a hint. */
import type { Env } from "#lib/config/env.ts";
import { withoutSecrets } from "#lib/config/secrets.ts";
import { probeConnectors } from "#lib/connectors/relay.ts";
import { retentionDays } from "#lib/data/retention.ts";
import { githubApp } from "#lib/github/app.ts";
import type { Docket } from "#lib/runtime.ts";
import { type Check, check } from "./check.ts";
import { checkDatabase, checkMigrations } from "./checks/database.ts";
import { checkGitHub } from "./checks/github.ts";
import { checkJobs } from "./checks/jobs.ts";
import { checkContract } from "./checks/live.ts";
import { checkModels } from "./checks/models.ts";
import { checkSandbox } from "./checks/sandbox.ts";

/** It starts a sandbox, and pays for a few tokens of each model. `isLive` adds the sandbox contract. */
export function diagnose(docket: Docket, { isLive = false } = {}): Promise<Check[]> {
  const { env, db, github, sandboxes } = docket;
  const reads = [checkDatabase(env, async () => db), checkMigrations(db), checkGitHub(env, github)];
  if (env.isPreview) return gather(env, reads);
  return gather(env, [
    ...reads,
    checkJobs(docket),
    checkModels(env),
    checkConnectors(env),
    checkRetention(env),
    checkSandbox(sandboxes).then(async (first) =>
      isLive && first.status === "ok" ? [first, ...(await checkContract(docket))] : first,
    ),
  ]);
}

/** All that can be learnt when the database did not open. */
export function diagnoseWithoutDatabase(env: Env, error: unknown): Promise<Check[]> {
  return gather(env, [
    checkDatabase(env, () => Promise.reject(error)),
    checkGitHub(env, githubApp(env)),
    checkModels(env),
    checkConnectors(env),
  ]);
}

async function gather(env: Env, checks: Promise<Check | Check[]>[]): Promise<Check[]> {
  const all = [...(await Promise.all(checks)).flat(), ...notices(env)];
  return all.map((each) => ({ ...each, hint: withoutSecrets(each.hint, env.variables) }));
}

function checkConnectors(env: Env): Promise<Check[]> {
  const checks = probeConnectors(env.variables).map(({ name, isOff, probe }) =>
    check(name, "", async () => {
      const { ok, hint } = await probe();
      return isOff ? { status: "info", hint: `Switched off. ${hint}` } : { status: ok ? "ok" : "fail", hint };
    }),
  );
  return Promise.all(checks);
}

function checkRetention(env: Env): Promise<Check> {
  return check("retention", "Until then, nothing is deleted.", async () => {
    const days = retentionDays(env);
    return days
      ? { status: "ok", hint: `Transcripts and output are deleted ${days} days after a case ends.` }
      : {
          status: "info",
          hint: "Transcripts and output are kept for ever. Set DOCKET_RETENTION_DAYS to delete old ones.",
        };
  });
}

function notices({ variables, isPreview }: Env): Check[] {
  if (isPreview)
    return [
      {
        name: "preview",
        status: "info",
        hint: "Jobs, sandboxes, models and connectors are off in a preview.",
      },
    ];
  const hint = "Docket writes nothing to GitHub. To go live, set DOCKET_DRY_RUN=false and restart it.";
  return variables.DOCKET_DRY_RUN === "true" ? [{ name: "dry run", status: "info", hint }] : [];
}
