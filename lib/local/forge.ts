/** Forges for a case that runs on the user's own machine. */
import { createHash } from "node:crypto";
import { type Connect, clientFor } from "#lib/github/client.ts";
import { type Forge, githubForge } from "#lib/github/forge.ts";
import { Refused } from "#lib/publish/sender.ts";

export type Checkout = { name: string; gitDir: string; branch: string; commit: string; settings: Buffer };

export const appSlug = "docket";

/** The engine keys a repository's mirror and installs by its id, so the same text shares a cache. */
export const idFor = (text: string) => createHash("sha256").update(text).digest().readUIntBE(0, 6);

const refuse = async (): Promise<never> => {
  throw new Refused("This run may not write to GitHub.");
};

/** A client asks for its token before each request, so these send none. */
export const disconnected: Connect = () =>
  clientFor("", { at: { owner: "", repo: "" }, token: refuse, login: refuse });

/** A place with no issues, labels or people. */
export const emptyForge: Forge = {
  ...githubForge({ id: 0, installationId: 0, owner: "", name: "" }, disconnected),
  labels: async () => [],
  issue: async () => undefined,
  comments: async () => [],
  labelChanges: async () => [],
  canWrite: async () => false,
};

/** Takes the source and the settings from a checkout, and all else from `forge`. */
export function atCheckout(forge: Forge, checkout: Checkout, cacheKey = checkout.gitDir): Forge {
  return {
    ...forge,
    authorization: undefined,
    connect: disconnected,
    head: async () => checkout.commit,
    describe: async () => ({
      id: idFor(cacheKey),
      installationId: 0,
      owner: "local",
      name: checkout.name,
      isPrivate: false,
      defaultBranch: checkout.branch,
      cloneUrl: checkout.gitDir,
      appSlug,
      settings: checkout.settings,
    }),
  };
}
