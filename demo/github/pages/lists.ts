import { html } from "hono/html";
import { fullName, issuesOf } from "#demo/github/records.ts";
import { issueUrl } from "#demo/github/shapes/issues.ts";
import { htmlUrl } from "#demo/github/shapes/repos.ts";
import type { Issue, Repo, Site } from "#demo/github/state.ts";
import type { Html } from "./layout.ts";
import { accountPicker, labelPills, repoLink, statePill } from "./parts.ts";

const list = (rows: Html[]) =>
  rows.length
    ? html`<ul class="box">${rows.map((row) => html`<li>${row}</li>`)}</ul>`
    : html`<p class="quiet">None yet.</p>`;

export function homePage(site: Site) {
  const row = (
    repo: Repo,
  ) => html`${repoLink(repo)} ${repo.private && html`<span class="pill">Private</span>`}
    <span class="quiet">${issuesOf(repo).filter((issue) => !issue.closedAt).length} open</span>`;
  return html`<h1>Repositories</h1>${list(site.repos.map(row))}`;
}

export function repoPage(repo: Repo) {
  const row = (
    issue: Issue,
  ) => html`${statePill(issue)} <a href="${issueUrl(issue)}">${issue.title}</a>${labelPills(issue)}
    <div class="quiet">#${issue.number} by ${issue.author.login}</div>`;
  const newestFirst = issuesOf(repo).reverse();
  return html`<div class="row spread"><h1>${fullName(repo)}</h1><a href="${htmlUrl(repo)}/issues/new">New issue</a></div>
    <h2>Issues</h2>${list(newestFirst.filter((issue) => !issue.pull).map(row))}
    <h2>Pull requests</h2>${list(newestFirst.filter((issue) => issue.pull).map(row))}`;
}

export function newIssuePage(repo: Repo) {
  return html`${repoLink(repo)}
    <h1>New issue</h1>
    <form method="post" class="stack">
      ${accountPicker(repo, "reporter")}
      <label>Title <input name="title" required maxlength="256"></label>
      <label>Description <textarea name="body" rows="10"></textarea></label>
      <div><button class="primary">Open issue</button></div>
    </form>`;
}
