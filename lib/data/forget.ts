/** Deletes all that Docket holds of one repository. Nothing changes on GitHub. */
import { and, eq, inArray, isNull, like, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "#db/connect.ts";
import { audit } from "#db/console-schema.ts";
import { cases, deliveries, type Repository, repositories } from "#db/schema.ts";
import { ownerOf } from "#lib/cases/sandboxes.ts";
import { sourceOf } from "#lib/engine/steps/sandboxes.ts";
import type { Docket } from "#lib/runtime.ts";

export type Forgotten = { name: string; cases: number; deliveries: number; isInstalled: boolean };

/** `name` is `owner/name`, or GitHub's id. Unless `isConfirmed`, it only counts. */
export async function forgetRepository(
  docket: Docket,
  name: string,
  isConfirmed: boolean,
): Promise<Forgotten> {
  const { db, sandboxes } = docket;
  const repository = await findByName(db, name);
  const own = await db.select({ id: cases.id }).from(cases).where(eq(cases.repositoryId, repository.id));
  const isOwnDelivery = await deliveriesOf(db, repository.id);
  const deliveryCount = await db.$count(deliveries, isOwnDelivery);

  if (isConfirmed) {
    const caseIds = new Set<number | undefined>(own.map(({ id }) => id));
    // The rows go last, so that after a failure the command still finds the repository.
    for (const sandbox of await sandboxes.list())
      if (caseIds.has(ownerOf(sandbox))) await sandboxes.destroy(sandbox);
    await sandboxes.forget(sourceOf(repository, docket.forge(repository)).key);
    await db.transaction((tx) => deleteRows(tx, repository.id, isOwnDelivery));
  }
  return {
    name: `${repository.owner}/${repository.name}`,
    cases: own.length,
    deliveries: deliveryCount,
    isInstalled: !repository.removed,
  };
}

async function findByName(db: Db, name: string): Promise<Repository> {
  const [found, ...others] = await db
    .select()
    .from(repositories)
    .where(
      sql`lower(${name}) in (lower(${repositories.owner} || '/' || ${repositories.name}), ${repositories.id}::text)`,
    );
  if (!found) throw new Error(`Docket holds nothing of ${name}. Write it as owner/name.`);
  if (others.length === 0) return found;
  const ids = [found, ...others].map(({ id, removed }) => `${id}${removed ? " (uninstalled)" : ""}`);
  throw new Error(
    `More than one repository has had the name ${name}. Give one of GitHub's ids: ${ids.join(", ")}.`,
  );
}

const listed = z.array(z.object({ id: z.number() })).catch([]);
const lists = z.object({ repositories: listed, repositories_added: listed, repositories_removed: listed });

/** Matches its own, and the installation's that name it. One that is still due may be another repository's only news. */
async function deliveriesOf(db: Db, repositoryId: number): Promise<SQL> {
  const installations = await db
    .select({ id: deliveries.id, body: deliveries.body })
    .from(deliveries)
    .where(and(like(deliveries.event, "installation%"), isNull(deliveries.dueAt)));
  const naming = installations.filter(({ body }) => {
    const named = Object.values(lists.parse(JSON.parse(body.toString()))).flat();
    return named.some(({ id }) => id === repositoryId);
  });
  const ids = naming.map(({ id }) => id);
  return sql`(${eq(deliveries.repositoryId, repositoryId)} or ${inArray(deliveries.id, ids)})`;
}

async function deleteRows(tx: Db, repositoryId: number, isOwnDelivery: SQL): Promise<void> {
  // Docket makes these itself, and their ids name the repository.
  await tx.delete(deliveries).where(and(isOwnDelivery, eq(deliveries.event, "access")));
  // The empty row stays, or GitHub's list would show the delivery as missed and it would be fetched again.
  await tx
    .update(deliveries)
    .set({
      body: Buffer.from("{}"),
      outcome: "Deleted with its repository.",
      dueAt: null,
      repositoryId: null,
    })
    .where(isOwnDelivery);
  // All other rows follow by cascade.
  await tx.delete(audit).where(eq(audit.repositoryId, repositoryId));
  await tx.delete(repositories).where(eq(repositories.id, repositoryId));
}
