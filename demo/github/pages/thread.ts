import { html } from "hono/html";
import { findLabel } from "#demo/github/actions/labels.ts";
import { commitsOf, headLabel, mergeBaseOf, tryMerge } from "#demo/github/actions/pulls.ts";
import { changedFiles } from "#demo/github/history.ts";
import { isPull, rulesFor } from "#demo/github/records.ts";
import { htmlUrl } from "#demo/github/shapes/repos.ts";
import type { Authored, Issue, IssueEvent, Pull, Review } from "#demo/github/state.ts";
import type { Html } from "./layout.ts";
import { markdown } from "./markdown.ts";
import { accountPicker, checkList, diff, labelPills, repoLink, statePill, time } from "./parts.ts";

function post(issue: Issue, text: Authored, anchor: string, did: string | Html) {
  return html`<article class="box" id="${anchor}${text.id}">
    <header><strong>${text.author.login}</strong> ${did} ${time(text.createdAt)}</header>
    ${text.body && markdown(issue.repo, text.body)}
  </article>`;
}

function eventLine({ actor, event, detail: { label }, createdAt }: IssueEvent) {
  const did = label
    ? html`${event === "labeled" ? "added" : "removed"} <span class="pill">${label.name}</span>`
    : event.replaceAll("_", " ");
  return html`<p class="event"><strong>${actor.login}</strong> ${did} ${time(createdAt)}</p>`;
}

const REVIEW_WORDS: Record<Review["state"], string> = {
  APPROVED: "approved",
  CHANGES_REQUESTED: "requested changes",
  COMMENTED: "reviewed",
  DISMISSED: "reviewed (dismissed)",
};

function timeline(issue: Issue) {
  const { reviews = [], reviewComments = [] } = issue.pull ?? {};
  const entries = [
    ...issue.comments.map((each) => ({ id: each.id, view: post(issue, each, "issuecomment-", "commented") })),
    ...issue.events.map((each) => ({ id: each.id, view: eventLine(each) })),
    ...reviews
      .filter(({ body, state }) => body || state !== "COMMENTED")
      .map((each) => ({
        id: each.id,
        view: post(issue, each, "pullrequestreview-", REVIEW_WORDS[each.state]),
      })),
    ...reviewComments.map((each) => {
      const did = html`${each.inReplyTo ? "replied" : "commented"} on <code>${each.path}:${each.line}</code>`;
      return { id: each.inReplyTo ?? each.id, view: post(issue, each, "discussion_r", did) };
    }),
  ];
  return entries.sort((a, b) => a.id - b.id).map(({ view }) => view);
}

function changes(issue: Pull) {
  const { repo, pull } = issue;
  const required = [
    ...(repo.protection.get(pull.base.ref) ?? []),
    ...rulesFor(repo, pull.base.ref).flatMap(({ checks }) => checks),
  ];
  const commits = commitsOf(issue).map(
    ({
      sha,
      message,
    }) => html`<li><a href="${htmlUrl(repo)}/commit/${sha}"><code>${sha.slice(0, 7)}</code></a>
      ${message.split("\n")[0]} ${repo.verified.has(sha) && html`<span class="pill good">Verified</span>`}</li>`,
  );
  return html`<h2>Commits</h2><ul class="box">${commits}</ul>
    <h2>Files changed</h2>${diff(changedFiles(repo.git, mergeBaseOf(issue), pull.head.sha))}
    <h2>Checks</h2>${checkList(repo, pull.head.sha, [...new Set(required.map(({ context }) => context))])}`;
}

const button = (action: string, text: string) => html`<button name="do" value="${action}">${text}</button>`;

function pullButtons(issue: Pull) {
  return html`${button("approve", "Approve")} ${button("request-changes", "Request changes")}
    ${tryMerge(issue) ? button("merge", "Merge") : html`<span class="bad">Conflicts block the merge.</span>`}`;
}

function controls(issue: Issue, login: string) {
  const toggles = issue.repo.labels.map(({ name }) =>
    findLabel(issue, name)
      ? html`<button class="pill primary" name="unlabel" value="${name}" aria-label="Remove label ${name}">× ${name}</button>`
      : html`<button class="pill" name="label" value="${name}" aria-label="Add label ${name}">+ ${name}</button>`,
  );
  return html`<h2 id="act">Take part</h2>
    <form method="post" class="stack">
      ${accountPicker(issue.repo, login)}
      <div class="row" role="group" aria-label="Labels">${toggles}</div>
      <label>Your comment <textarea name="body" rows="4"></textarea></label>
      <div class="row">
        <button class="primary" name="do" value="comment">Comment</button>
        ${isPull(issue) && !issue.closedAt && pullButtons(issue)}
        ${!issue.pull?.merged && (issue.closedAt ? button("reopen", "Reopen") : button("close", "Close"))}
      </div>
    </form>`;
}

/** An issue or a pull request, with what a visitor can do to it. */
export function threadPage(issue: Issue, login: string) {
  const branches =
    isPull(issue) &&
    html`<span class="quiet"><code>${headLabel(issue)}</code> into <code>${issue.pull.base.ref}</code></span>`;
  return html`${repoLink(issue.repo)}
    <h1>${issue.title} <span class="quiet">#${issue.number}</span></h1>
    <div class="row">${statePill(issue)} ${branches} ${labelPills(issue)}</div>
    ${post(issue, issue, "issue-", "opened this")}
    ${timeline(issue)}
    ${isPull(issue) && changes(issue)}
    ${controls(issue, login)}`;
}
