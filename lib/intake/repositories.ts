import { and, eq } from "drizzle-orm";
import { cases, repositories } from "#db/schema.ts";
import { isFollowed } from "#lib/cases/log.ts";
import { findRepository, saveRepository } from "#lib/cases/repositories.ts";
import { isRefusal } from "#lib/github/client.ts";
import { markStale } from "#lib/history/histories.ts";
import { restartImport } from "#lib/history/import.ts";
import type { Docket } from "#lib/runtime.ts";
import { cancel, tell } from "./actions.ts";
import { type Envelope, installationPayload, labelPayload, pushPayload } from "./payloads.ts";
import { poke } from "./pulls.ts";
import { storeDelivery } from "./store.ts";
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

/** The App's owner is known by id, which outlives a rename. */
export async function isServed({ env, github }: Docket, { id, login }: Envelope["repository"]["owner"]) {
  return env.DOCKET_OWNERS?.includes(login.toLowerCase()) ?? id === (await github.identity()).ownerId;
}

/**
 * The delivery may be late, so each of the installation's repositories is tried. There may be hundreds, so
 * each gets a delivery of its own, from Docket.
 */
export async function onInstallation({ db }: Docket, guid: string, payload: unknown): Promise<string> {
  const { installation, ...named } = installationPayload.parse(payload);
  const known = await db.select().from(repositories).where(eq(repositories.installationId, installation.id));
  const added = [...named.repositories, ...named.repositories_added];
  const all = [
    ...known,
    ...added.map(({ full_name, ...rest }) => ({ ...rest, owner: full_name.split("/")[0] })),
  ];
  for (const { id, name, owner: login } of all) {
    const owner = { id: installation.target_id, login };
    const own = { installation, repository: { id, name, owner, private: false } };
    await storeDelivery(
      db,
      { guid: `${guid}:${id}`, event: "access", body: Buffer.from(JSON.stringify(own)) },
      own,
    );
  }
  return "Each repository's access will be checked.";
}

export async function onAccess({ docket, forge, repositoryId, installationId }: Visit): Promise<string> {
  try {
    // An old token can still read a public repository. Only a new one shows that the App is there.
    await forge.connect({ metadata: "read" }).token({ refresh: true });
    await saveRepository(docket.db, await forge.describe());
  } catch (error) {
    if (!isRefusal(error)) throw error;
    await retire(docket, repositoryId, installationId);
    return "The App has no access.";
  }
  await markStale(docket.db, repositoryId);
  return "The App has access.";
}

/** GitHub does not count a label's new name as a change to its issues, so they are all read again. */
export async function onLabel({ docket, repositoryId, action }: Visit, payload: unknown): Promise<string> {
  const isChanged = action === "deleted" || labelPayload.parse(payload).changes?.name;
  if (!isChanged || !(await findRepository(docket.db, repositoryId)))
    return "Ignored: no label lost its name.";
  await restartImport(docket.db, repositoryId);
  return "The history will be imported again.";
}

async function retire(docket: Docket, id: number, installationId: number): Promise<void> {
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
