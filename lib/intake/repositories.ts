import { and, eq } from "drizzle-orm";
import { cases, repositories } from "#db/schema.ts";
import { isFollowed } from "#lib/cases/log.ts";
import { findRepository, saveRepository } from "#lib/cases/repositories.ts";
import type { Installed } from "#lib/github/app.ts";
import { isRefusal } from "#lib/github/client.ts";
import { markStale } from "#lib/history/histories.ts";
import type { Docket } from "#lib/runtime.ts";
import { cancel, tell } from "./actions.ts";
import { installationPayload, pushPayload } from "./payloads.ts";
import { poke } from "./pulls.ts";
import type { Visit } from "./visit.ts";

function openCases({ db }: Docket, repositoryId: number) {
  return db
    .select({ id: cases.id, status: cases.status })
    .from(cases)
    .where(and(eq(cases.repositoryId, repositoryId), isFollowed));
}

export async function onPush(visit: Visit, payload: unknown): Promise<string> {
  const known = await findRepository(visit.docket.db, visit.repositoryId);
  const branch = pushPayload.parse(payload).ref.replace(/^refs\/heads\//, "");
  // It may conflict with the pull requests that target it.
  const poked = await poke(visit, and(eq(cases.target, branch), eq(cases.track, "fix")));
  return branch === known?.defaultBranch ? onRepository(visit) : poked;
}

/** The name, the visibility or the settings may have changed. */
export async function onRepository(visit: Visit): Promise<string> {
  const { docket, repositoryId } = visit;
  const { error } = await visit.refresh();
  if (error) return `The settings are not valid. ${error}`;
  for (const { id, status } of await openCases(docket, repositoryId)) {
    if (status !== "handed-off") continue;
    await tell(docket, id, ({ handOff }) => handOff?.cause === "settings" && { type: "mended" });
  }
  return "Read the repository again.";
}

export async function isServed({ env, github }: Docket, owner: string): Promise<boolean> {
  const served = env.DOCKET_OWNERS ?? [(await github.identity()).owner.toLowerCase()];
  return served.includes(owner.toLowerCase());
}

/** The delivery may be late, so each of the installation's repositories is tried. */
export async function onInstallation(docket: Docket, payload: unknown): Promise<string> {
  const { installation, ...named } = installationPayload.parse(payload);
  const all: Installed[] = await docket.db
    .select()
    .from(repositories)
    .where(eq(repositories.installationId, installation.id));
  for (const { id, name, full_name } of [...named.repositories, ...named.repositories_added]) {
    const [owner = ""] = full_name.split("/");
    if (!all.some((known) => known.id === id) && (await isServed(docket, owner)))
      all.push({ id, installationId: installation.id, owner, name });
  }
  for (const repository of all) {
    try {
      const forge = docket.forge(repository);
      // An old token can still read a public repository. Only a new one shows that the App is there.
      await forge.connect({ metadata: "read" }).token({ refresh: true });
      await saveRepository(docket.db, await forge.describe());
      await markStale(docket.db, repository.id);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      await retire(docket, repository);
    }
  }
  return `Checked the access to ${all.length} repositories.`;
}

async function retire(docket: Docket, { id, installationId }: Installed): Promise<void> {
  // It may belong to a newer installation by now.
  const retired = await docket.db
    .update(repositories)
    .set({ removed: true })
    .where(and(eq(repositories.id, id), eq(repositories.installationId, installationId)))
    .returning({ id: repositories.id });
  if (retired.length === 0) return;
  for (const open of await openCases(docket, id))
    await cancel(docket, open.id, { by: "GitHub", via: "uninstalled" });
}
