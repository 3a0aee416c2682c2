import { execFileSync } from "node:child_process";
import { nextOf, since } from "#demo/playbook.ts";
import { failingTest, fixes, report } from "./library.ts";

export const git = (repo, ...args) =>
  execFileSync("git", ["-C", repo.gitDirectory, ...args], { encoding: "utf8" }).trim();

/** Takes the library's bug to Docket's open pull request. After that the author rests unless told to `answer`. */
export async function openDocketsPull({ repo, docket, model }) {
  model.author = fixes;
  const issue = await repo.openIssue(report);
  await issue.addLabel("docket");
  await docket.settle();
  model.author = [];
  return { issue, pull: repo.pulls[0] };
}

/** The author's replies, counted from the last message that matches. A function is given that message. */
export function answer(model, pattern, turns) {
  model.author = (request) => {
    const latest = since(pattern, request);
    const turn = nextOf(turns, latest) ?? { text: "Nothing more." };
    return typeof turn === "function" ? turn(latest.messages[0].text) : turn;
  };
}

export const goodFix = {
  [failingTest.path]: failingTest.content,
  "lib/abs.js": "exports.abs = (n) => Math.abs(n);\n",
};

export const ownCheck = (repo, commit, name = "Docket") => {
  const run = repo.ci.checkRuns(commit).find((each) => each.name === name);
  return run && (run.conclusion ?? run.status);
};
