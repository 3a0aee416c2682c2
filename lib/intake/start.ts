/** Starts work on an issue by its number, whether or not Docket has heard of it. */
import type { Repository } from "#db/schema.ts";
import type { Viewer } from "#lib/auth/session.ts";
import { openCase } from "#lib/cases/log.ts";
import type { Docket } from "#lib/runtime.ts";
import { approve } from "./actions.ts";
import { audited, type Deed } from "./audited.ts";

type Request = { issue: number; goal: "fix" | "reproduce" };

export async function startCase(
  docket: Docket,
  repository: Repository,
  viewer: Viewer,
  { issue, goal }: Request,
): Promise<Deed | { refusal: string }> {
  const live = await docket.forge(repository).issue(issue);
  // GitHub redirects a transferred issue to its new repository, whose text is not this one's to work on.
  const isHere = live?.url.toLowerCase().includes(`/${repository.owner}/${repository.name}/`.toLowerCase());
  if (!live || !isHere) return { refusal: `The repository has no issue #${issue}.` };
  if (live.isPull) return { refusal: `#${issue} is a pull request. Ask for work on it in a comment there.` };
  if (!live.isOpen) return { refusal: `#${issue} is closed. Reopen it first.` };

  const report = { title: live.title, body: live.body, author: live.author };
  const repositoryId = repository.id;
  let caseId: number | undefined;
  const started = await audited(docket, viewer, { repositoryId }, async (store) => {
    caseId = await openCase(store.db, { repositoryId, subject: issue, track: "fix" }, [
      { type: "reported", issue, report, at: live.updatedAt },
    ]);
    const isApproved = await approve(store, caseId, { by: viewer.login, via: "console", goal, report });
    return isApproved && { words: `asked Docket to ${goal} #${issue}`, caseId };
  });
  return started || { refusal: `Docket is already at work on #${issue}, as case ${caseId}.` };
}
