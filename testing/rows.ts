import { openCase } from "#lib/cases/log.ts";
import { saveRepository } from "#lib/cases/repositories.ts";

/** A repository with no GitHub behind it. */
export const seedRepository = (db, changes = {}) =>
  saveRepository(db, {
    id: 1,
    installationId: 1,
    owner: "demo-org",
    name: "library",
    isPrivate: false,
    defaultBranch: "main",
    cloneUrl: "",
    appSlug: "docket",
    settings: Buffer.alloc(0),
    ...changes,
  });

export const report = { title: "A bug", body: "", author: "reporter" };

/** A reported case in repository 1, and what happened to it next. */
export async function seedCase(db, subject = 1, ...next) {
  await seedRepository(db);
  return openCase(db, { repositoryId: 1, subject, track: "fix" }, [
    { type: "reported", issue: subject, report, at: "" },
    ...next,
  ]);
}

/** The events that take a case to where the pages have something to show. */
export const happened = {
  triaged: {
    type: "triaged",
    triage: { kind: "bug", vulnerability: false, questions: [] },
    labels: [],
    seen: 0,
  },
  approved: { type: "approved", goal: "fix", by: "maintainer", via: "console", at: "", report },
  handedOff: { type: "handed-off", cause: "author", detail: "It needs a design." },
  proved: (proof) => [
    { type: "sealed", candidate: { id: 1, purpose: "check", paths: [] }, seen: 0 },
    { type: "proved", candidateId: 1, proof: { runs: [], repeat: null, ...proof } },
  ],
  ticketHeld: {
    type: "write-held",
    why: "ticket",
    hashes: [],
    kind: "relay",
    texts: [JSON.stringify({ input: { title: "A ticket", ids: [1, 2], blocks: [{ text: "Deep" }] } })],
    screening: { verdict: "clean", findings: [], warnings: [] },
  },
};
