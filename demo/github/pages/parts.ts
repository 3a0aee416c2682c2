import { html } from "hono/html";
import type { ChangedFile } from "#demo/github/history.ts";
import { checkRunsAt, fullName, people, roleOf, statusesAt } from "#demo/github/records.ts";
import { htmlUrl } from "#demo/github/shapes/repos.ts";
import type { Issue, Repo } from "#demo/github/state.ts";
import { markdown } from "./markdown.ts";

export const repoLink = (repo: Repo) => html`<a href="${htmlUrl(repo)}">${fullName(repo)}</a>`;

export const time = (at: string) => html`<time class="quiet" datetime="${at}">${at.slice(11, 16)} UTC</time>`;

export const labelPills = (issue: Issue) =>
  issue.labels.map(({ name }) => html` <span class="pill">${name}</span>`);

export function statePill(issue: Issue) {
  if (issue.closedAt)
    return html`<span class="pill quiet">${issue.pull?.merged ? "Merged" : "Closed"}</span>`;
  return html`<span class="pill good">${issue.pull?.draft ? "Draft" : "Open"}</span>`;
}

export function accountPicker(repo: Repo, chosen: string) {
  const options = people(repo.site).map(
    (who) =>
      html`<option value="${who.login}" ${who.login === chosen && "selected"}>${who.login} (${roleOf(repo, who) ?? "no"} access)</option>`,
  );
  return html`<div class="row"><label for="as">Act as</label><select id="as" name="as">${options}</select></div>`;
}

export function diff(files: ChangedFile[]) {
  const line = (text: string) =>
    html`<span class="${{ "+": "good", "-": "bad", "@": "quiet" }[text.charAt(0)]}">${text}</span>`;
  return files.map(
    ({ filename, status, additions, deletions, patch }) => html`<div class="box">
      <header><strong>${filename}</strong> <span class="quiet">${status}, +${additions} −${deletions}</span></header>
      ${patch && html`<pre class="diff" tabindex="0">${patch.split("\n").map(line)}</pre>`}
    </div>`,
  );
}

const TONES: Record<string, string> = { success: "good", failure: "bad", error: "bad", timed_out: "bad" };

function checkRow(name: string, state: string, note: string | null | undefined, url: string | null) {
  return html`<span class="pill ${TONES[state] ?? "quiet"}">${state.replace("_", " ")}</span>
    <strong>${name}</strong> <span class="quiet">${note}</span>
    ${/^https?:/.test(url ?? "") && html`<a href="${url}">Details</a>`}`;
}

/** Everything reported on a commit, and the required checks that have not reported. */
export function checkList(repo: Repo, sha: string, required: string[] = []) {
  const runs = checkRunsAt(repo, sha);
  const statuses = statusesAt(repo, sha);
  const reported = [...runs.map(({ name }) => name), ...statuses.map(({ context }) => context)];
  const named = (name: string) => (required.includes(name) ? `${name} (required)` : name);
  const rows = [
    ...runs.map(
      ({
        name,
        status,
        conclusion,
        output,
        detailsUrl,
      }) => html`${checkRow(named(name), conclusion ?? status, output?.title, detailsUrl)}
        ${output?.summary && html`<details><summary>Summary</summary>${markdown(repo, `${output.summary}\n\n${output.text ?? ""}`)}</details>`}`,
    ),
    ...statuses.map((each) => checkRow(named(each.context), each.state, each.description, each.targetUrl)),
    ...required
      .filter((name) => !reported.includes(name))
      .map((name) => checkRow(named(name), "expected", null, null)),
    ...repo.deployments
      .filter((each) => each.sha === sha)
      .flatMap(({ environment, statuses: all }) =>
        all.slice(-1).map(({ state, url }) => checkRow(environment, state, "Deployment", url)),
      ),
  ];
  if (rows.length === 0) return html`<p class="quiet">No checks have reported on this commit.</p>`;
  return html`<ul class="box">${rows.map((row) => html`<li>${row}</li>`)}</ul>`;
}
