import type { Docket } from "#lib/runtime.ts";
import { maintainedRepositories } from "./access.ts";
import type { Viewer } from "./session.ts";

export const notAnOperator =
  "This is for the App's owner, and for the account ids in DOCKET_OPERATORS. Without that variable, an organization's App " +
  "admits whoever is an admin of every repository that Docket serves.";

export async function isOperator(docket: Docket, viewer: Viewer): Promise<boolean> {
  const named = docket.env.DOCKET_OPERATORS;
  if (named?.includes(viewer.id)) return true;
  const { owner, ownerId } = await docket.github.identity();
  if (viewer.id === ownerId || named) return viewer.id === ownerId;
  // The App cannot read an organization's members. Its owners are admins of all its repositories.
  const { repositories, asked } = await maintainedRepositories(docket, viewer, {
    unused: true,
    level: "admin",
  });
  return (
    repositories.length === asked &&
    repositories.some((each) => each.owner.toLowerCase() === owner.toLowerCase())
  );
}
