/** Deletes all that Docket holds of one repository. Nothing changes on GitHub. */
import { and, asc, eq, gt, inArray, sql } from "drizzle-orm";
import { z } from "zod";
import { readTables } from "#db/catalogue.ts";
import type { Db } from "#db/connect.ts";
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
  const deliveryIds = await deliveriesOf(db, repository.id);

  if (isConfirmed) {
    const caseIds = new Set<number | undefined>(own.map(({ id }) => id));
    // The rows go last, so that after a failure the command still finds the repository.
    for (const sandbox of await sandboxes.list())
      if (caseIds.has(ownerOf(sandbox))) await sandboxes.destroy(sandbox);
    await sandboxes.forget(sourceOf(repository, docket.forge(repository)).key);
    await db.transaction((tx) => deleteRows(tx, repository.id, deliveryIds));
  }
  return {
    name: `${repository.owner}/${repository.name}`,
    cases: own.length,
    deliveries: deliveryIds.length,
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
const mentions = z.object({
  repository: z.object({ id: z.number() }).optional().catch(undefined),
  repositories: listed,
  repositories_added: listed,
  repositories_removed: listed,
});

/** Its own, and the installation's that name it. One that is still due may be another repository's only news. */
async function deliveriesOf(db: Db, repositoryId: number): Promise<number[]> {
  const ids: number[] = [];
  for (let after = 0; ; ) {
    const rows = await db
      .select({ id: deliveries.id, body: deliveries.body, dueAt: deliveries.dueAt })
      .from(deliveries)
      .where(
        and(
          gt(deliveries.id, after),
          sql`position(${Buffer.from(`${repositoryId}`)}::bytea in ${deliveries.body}) > 0`,
        ),
      )
      .orderBy(asc(deliveries.id))
      .limit(100);
    if (rows.length === 0) return ids;
    for (const { id, body, dueAt } of rows) {
      const { repository, ...lists } = mentions.parse(JSON.parse(body.toString()));
      const named = [repository, ...(dueAt ? [] : Object.values(lists).flat())];
      if (named.some((each) => each?.id === repositoryId)) ids.push(id);
      after = id;
    }
  }
}

async function deleteRows(tx: Db, repositoryId: number, deliveryIds: number[]): Promise<void> {
  // The empty row stays, or GitHub's list would show the delivery as missed and it would be fetched again.
  const emptied = { body: Buffer.from("{}"), outcome: "Deleted with its repository.", dueAt: null };
  for (let at = 0; at < deliveryIds.length; at += 1000)
    await tx
      .update(deliveries)
      .set(emptied)
      .where(inArray(deliveries.id, deliveryIds.slice(at, at + 1000)));
  // Most rows follow by cascade, but some tables, such as the audit log, have the column and no reference.
  for (const { name, columns } of (await readTables(tx)).reverse()) {
    if (columns.some((column) => column.name === "repository_id"))
      await tx.execute(sql`delete from ${sql.identifier(name)} where repository_id = ${repositoryId}`);
  }
  await tx.delete(repositories).where(eq(repositories.id, repositoryId));
}
