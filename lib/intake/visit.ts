import type { Repository } from "#db/schema.ts";
import { findCaseAt, openCase } from "#lib/cases/log.ts";
import { saveRepository, settingsOf } from "#lib/cases/repositories.ts";
import type { Settings } from "#lib/config/settings.ts";
import type { Forge } from "#lib/github/forge.ts";
import type { Docket } from "#lib/runtime.ts";
import type { Envelope, IssuePayload } from "./payloads.ts";

/** One delivery from a repository that Docket serves. Handlers return what came of it, in words. */
export type Visit = {
  docket: Docket;
  /** The key for the event that this delivery causes, so that handling it twice logs it once. */
  key: string;
  action: string | undefined;
  sender: Envelope["sender"];
  repositoryId: number;
  forge: Forge;
  /** Reads the repository and its settings afresh. */
  refresh(): Promise<{ repository: Repository; settings: Settings; error?: string }>;
  /** The case of this issue or pull request. */
  findCase(number: number): Promise<number | undefined>;
  /** The repository must have been refreshed first. */
  openCase(issue: IssuePayload): Promise<number>;
};

export const reportIn = ({ title, body, user }: IssuePayload) => ({ title, body, author: user.login });

export function visitOf(
  docket: Docket,
  guid: string,
  { action, sender, installation, repository }: Envelope,
): Visit {
  const { id: repositoryId, owner, name } = repository;
  const forge = docket.forge({ id: repositoryId, installationId: installation.id, owner: owner.login, name });
  return {
    docket,
    key: `delivery:${guid}`,
    action,
    sender,
    repositoryId,
    forge,
    async refresh() {
      const current = await saveRepository(docket.db, await forge.describe());
      return { repository: current, ...settingsOf(current) };
    },
    findCase: (number) => findCaseAt(docket.db, repositoryId, number),
    openCase: (issue) =>
      openCase(docket.db, { repositoryId, subject: issue.number, track: "fix" }, [
        { type: "reported", issue: issue.number, report: reportIn(issue), at: issue.updated_at },
      ]),
  };
}
