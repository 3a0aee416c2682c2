import { and, eq } from "drizzle-orm";
import { cases, type Repository, repositories } from "#db/schema.ts";
import { isFollowed } from "#lib/cases/log.ts";
import { findRepository, saveRepository } from "#lib/cases/repositories.ts";
import { isRefusal } from "#lib/github/client.ts";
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

/** The delivery may be late, so each of the installation's repositories is tried. */
export async function onInstallation(docket: Docket, payload: unknown): Promise<string> {
  const { installation } = installationPayload.parse(payload);
  const known = await docket.db
    .select()
    .from(repositories)
    .where(eq(repositories.installationId, installation.id));
  for (const repository of known) {
    try {
      const forge = docket.forge(repository);
      // An old token can still read a public repository. Only a new one shows that the App is there.
      await forge.connect({ metadata: "read" }).token({ refresh: true });
      await saveRepository(docket.db, await forge.describe());
    } catch (error) {
      if (!isRefusal(error)) throw error;
      await retire(docket, repository);
    }
  }
  return `Checked the access to ${known.length} repositories.`;
}

async function retire(docket: Docket, { id }: Repository): Promise<void> {
  await docket.db.update(repositories).set({ removed: true }).where(eq(repositories.id, id));
  for (const open of await openCases(docket, id))
    await cancel(docket, open.id, { by: "GitHub", via: "uninstalled" });
}
