import { eq } from "drizzle-orm";
import { repositories } from "#db/schema.ts";
import { messageOf } from "#lib/config/log.ts";
import { sourceOf } from "#lib/engine/steps/sandboxes.ts";
import type { Docket } from "#lib/runtime.ts";
import { runContract } from "#lib/sandbox/contract.ts";
import type { Check } from "#lib/setup/check.ts";

const advice = "Do not rely on this sandbox until it passes. See docs/sandbox.md.";

/** The whole sandbox contract, on the operator's own machine or account. */
export async function checkContract(docket: Docket): Promise<Check[]> {
  const history = await someHistory(docket).catch(messageOf);
  const checks: Check[] = [];
  for await (const { name, problem } of runContract(
    docket.sandboxes,
    typeof history === "string" ? undefined : history,
  )) {
    const hint = problem === undefined ? "It holds." : `${problem} ${advice}`;
    checks.push({ name: `sandbox: ${name}`, status: problem === undefined ? "ok" : "fail", hint });
  }
  if (typeof history !== "string") return checks;
  return [
    ...checks,
    { name: "sandbox: source", status: "warn", hint: `Fetching a source was not tried. ${history}` },
  ];
}

async function someHistory(docket: Docket) {
  const [repository] = await docket.db
    .select()
    .from(repositories)
    .where(eq(repositories.removed, false))
    .limit(1);
  if (!repository) throw new Error("Install the App on a repository first.");
  const forge = docket.forge(repository);
  const commit = await forge.head(repository.defaultBranch);
  if (!commit) throw new Error(`Push a commit to ${repository.owner}/${repository.name} first.`);
  return { source: sourceOf(repository, forge), commit };
}
