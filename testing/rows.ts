import { openCase } from "#lib/cases/log.ts";
import { saveRepository } from "#lib/cases/repositories.ts";

/** A reported case in repository 1, with no GitHub behind it. */
export async function seedCase(db, subject = 1) {
  await saveRepository(db, {
    id: 1,
    installationId: 1,
    owner: "demo-org",
    name: "library",
    isPrivate: false,
    defaultBranch: "main",
    cloneUrl: "",
    appSlug: "docket",
    settings: Buffer.alloc(0),
  });
  const report = { title: "A bug", body: "", author: "reporter" };
  return openCase(db, { repositoryId: 1, subject, track: "fix" }, [
    { type: "reported", issue: subject, report, at: "" },
  ]);
}
