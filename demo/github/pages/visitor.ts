import { addComment, setState } from "#demo/github/actions/issues.ts";
import { addLabel, removeLabel } from "#demo/github/actions/labels.ts";
import { mergePull } from "#demo/github/actions/pulls.ts";
import { submitReview } from "#demo/github/actions/reviews.ts";
import { hasRole, isPull, people } from "#demo/github/records.ts";
import { found, Refusal } from "#demo/github/refusal.ts";
import type { Account, Issue, Repo, Role } from "#demo/github/state.ts";

type Fields = Record<string, string | undefined>;

function requireRole(repo: Repo, who: Account, role: Role) {
  if (!hasRole(repo, who, role))
    throw new Refusal(403, `That needs ${role} access, which ${who.login} does not have.`);
}

export function visitor(repo: Repo, fields: Fields): Account {
  const who = found(
    people(repo.site).find(({ login }) => login === fields.as),
    "There is no such account.",
    400,
  );
  requireRole(repo, who, "read");
  return who;
}

/** Does what the pressed button says, if the account's role would allow it on GitHub. */
export function pressButton(issue: Issue, by: Account, { label, unlabel, body = "", do: action }: Fields) {
  if (label || unlabel) requireRole(issue.repo, by, "triage");
  if (label) return addLabel(issue, by, label);
  if (unlabel) return removeLabel(issue, by, unlabel);
  if (action === "comment") return addComment(issue, by, body);
  if (action === "close" || action === "reopen") {
    if (by !== issue.author) requireRole(issue.repo, by, "triage");
    if (body.trim()) addComment(issue, by, body);
    return setState(issue, by, action === "close" ? "closed" : "open");
  }
  if (isPull(issue) && action === "approve") return submitReview(issue, by, { state: "APPROVED", body });
  if (isPull(issue) && action === "request-changes")
    return submitReview(issue, by, { state: "CHANGES_REQUESTED", body });
  if (isPull(issue) && action === "merge") {
    requireRole(issue.repo, by, "write");
    return mergePull(issue, by);
  }
  throw new Refusal(400, "The form names no action.");
}
