/** Repairs what no step will: the sandboxes that dead or cancelled workers left behind. */
import { eq } from "drizzle-orm";
import { cases } from "#db/schema.ts";
import { ownerOf } from "#lib/cases/sandboxes.ts";
import type { Docket } from "#lib/runtime.ts";

export async function destroyOrphanSandboxes({ db, sandboxes }: Docket): Promise<void> {
  for (const name of await sandboxes.list()) {
    const caseId = ownerOf(name);
    if (caseId === undefined) continue;
    const [row] = await db.select({ work: cases.work }).from(cases).where(eq(cases.id, caseId));
    const prefix = row?.work.sandboxes?.prefix;
    if (!prefix || !name.startsWith(prefix)) await sandboxes.destroy(name);
  }
}
