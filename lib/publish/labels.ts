import { unopposed } from "#lib/cases/labelling.ts";
import { hasStatus, ifMissing } from "#lib/github/client.ts";
import { rejectedLabels } from "#lib/github/label-changes.ts";
import { writer } from "./comments.ts";
import type { Sender } from "./sender.ts";

const among = (names: string[]) => (name: string) =>
  names.some((each) => each.toLowerCase() === name.toLowerCase());

export const labels: Sender<"labels"> = {
  async send({ on, add, remove, own, rivals }, { forge }) {
    const { request, at } = writer(forge);
    const issue = { ...at, issue_number: on };
    const present = (await forge.issue(on))?.labels ?? [];
    const isOnIssue = among(present);

    for (const name of remove.filter(isOnIssue)) {
      await request("DELETE /repos/{owner}/{repo}/issues/{issue_number}/labels/{name}", {
        ...issue,
        name,
      }).catch(ifMissing);
    }

    let missing = add.filter((name) => !isOnIssue(name));
    if (rivals && missing.length > 0)
      missing = unopposed(
        { add: missing, rivals },
        { present, rejected: rejectedLabels(await forge.labelChanges(on)) },
      );
    if (missing.length === 0 && own.length === 0) return [];
    const exists = among((await forge.labels()).map(({ name }) => name));
    for (const label of own.filter(({ name }) => !exists(name))) {
      await request("POST /repos/{owner}/{repo}/labels", { ...at, ...label }).catch((error) => {
        // Another case has just created it.
        if (!hasStatus(error, 422)) throw error;
      });
    }

    // GitHub would create any other name that it is given.
    const allowed = missing.filter((name) => exists(name) || own.some((label) => label.name === name));
    if (allowed.length) {
      await request("POST /repos/{owner}/{repo}/issues/{issue_number}/labels", { ...issue, labels: allowed });
    }
    return [];
  },
};
