import { account } from "#demo/github/records.ts";
import type { Account, Site } from "#demo/github/state.ts";

export interface By {
  /** A login, `maintainer` by default. One that ends in `[bot]` is another App. */
  by?: string;
}

/**
 * Does something as someone, and resolves once its webhooks are delivered. Roles are not checked:
 * an issue template, for one, lets an outsider attach a label.
 */
export async function act<T>(
  site: Site,
  { by = "maintainer" }: By = {},
  action: (who: Account) => T,
): Promise<T> {
  const result = action(account(site, by));
  await site.webhooks.idle();
  return result;
}
