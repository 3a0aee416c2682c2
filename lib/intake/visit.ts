import type { Repository } from "#db/schema.ts";
import type { Track } from "#lib/cases/events.ts";
import { findCaseAt, openCase } from "#lib/cases/log.ts";
import { saveRepository, settingsOf } from "#lib/cases/repositories.ts";
import type { Settings } from "#lib/config/settings.ts";
import type { Forge } from "#lib/github/forge.ts";
import { rememberIssue } from "#lib/history/issues.ts";
import type { Docket } from "#lib/runtime.ts";
import type { Envelope, Thread } from "./payloads.ts";

/** One delivery from a repository that Docket serves. Handlers return what came of it, in words. */
export type Visit = {
  docket: Docket;
  /** The key for the event that this delivery causes, so that handling it twice logs it once. */
  key: string;
  action: string | undefined;
  sender: Envelope["sender"];
  repositoryId: number;
  installationId: number;
  forge: Forge;
  /** Whether Docket itself did it. */
  isOwn(): Promise<boolean>;
  /** Reads the repository and its settings afresh. */
  refresh(): Promise<{ repository: Repository; settings: Settings; error?: string }>;
  findCase(number: number, track?: Track): Promise<number | undefined>;
  /** The ids of its cases on every track. */
  findCases(number: number): Promise<number[]>;
  /** Finds the case or opens it. The repository must have been refreshed first. */
  openCase(thread: Thread, track?: Track): Promise<number>;
};

/** Its first deliveries can come in any order, so its age tells whether it is new. */
const newForMs = 10 * 60_000;

export const outcome = (acted: boolean, words: string) => (acted ? words : "Ignored: it changes nothing.");

export function visitOf(
  docket: Docket,
  guid: string,
  { action, sender, installation, repository }: Envelope,
): Visit {
  const { id: repositoryId, owner, name } = repository;
  const forge = docket.forge({ id: repositoryId, installationId: installation.id, owner: owner.login, name });
  const findCase: Visit["findCase"] = (number, track) => findCaseAt(docket.db, repositoryId, number, track);
  return {
    docket,
    key: `delivery:${guid}`,
    action,
    sender,
    repositoryId,
    installationId: installation.id,
    forge,
    findCase,
    isOwn: async () => sender.login === `${(await docket.github.identity()).slug}[bot]`,
    async refresh() {
      const current = await saveRepository(docket.db, await forge.describe());
      return { repository: current, ...settingsOf(current) };
    },
    async findCases(number) {
      const ids = await Promise.all(
        (["fix", "prove", "bisect"] as const).map((track) => findCase(number, track)),
      );
      return ids.filter((id) => id !== undefined);
    },
    async openCase({ number, report, at, createdAt, isByBot, pull }, track = "fix") {
      const known = await findCase(number, track);
      if (known) return known;
      if (!pull) await rememberIssue(docket.db, repositoryId, { ...report, number, createdAt });
      const reported = {
        type: "reported",
        track,
        issue: pull ? undefined : number,
        pull,
        isOld: isByBot || Date.parse(at) - Date.parse(createdAt) > newForMs,
        report,
        at,
      } as const;
      return openCase(docket.db, { repositoryId, subject: number, track }, [reported]);
    },
  };
}
