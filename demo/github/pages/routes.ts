import { type Context, Hono } from "hono";
import { html } from "hono/html";
import { openIssue } from "#demo/github/actions/issues.ts";
import { byId, type SiteEnv } from "#demo/github/api/http.ts";
import { jobsOf } from "#demo/github/api/workflows.ts";
import { changedFiles, readCommit } from "#demo/github/history.ts";
import { findRenamed, findRepo, fullName } from "#demo/github/records.ts";
import { found, Refusal } from "#demo/github/refusal.ts";
import { issueUrl } from "#demo/github/shapes/issues.ts";
import type { Account, Issue } from "#demo/github/state.ts";
import { form, sameOrigin } from "./forms.ts";
import { render, renderRefusal } from "./layout.ts";
import { homePage, newIssuePage, repoPage } from "./lists.ts";
import { checkList, diff, repoLink } from "./parts.ts";
import { threadPage } from "./thread.ts";
import { pressButton, visitor } from "./visitor.ts";

export const pages = new Hono<SiteEnv>().onError(renderRefusal);

const REPO = "/:owner/:repo";
const THREAD = [`${REPO}/issues/:number`, `${REPO}/pull/:number`];
const AVATAR =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill="#8b949e"/></svg>';

function repoOf(c: Context<SiteEnv>) {
  const name = `${c.req.param("owner")}/${c.req.param("repo")}`;
  return found(findRepo(c.var.site, name) ?? findRenamed(c.var.site, name));
}

function issueOf(c: Context<SiteEnv>): Issue {
  let issue = found(repoOf(c).issues[Number(c.req.param("number")) - 1]);
  while (issue.movedTo) issue = issue.movedTo;
  return issue;
}

async function showAfterAction(c: Context<SiteEnv>, issue: Issue, by: Account, anchor = "") {
  await c.var.site.webhooks.idle();
  return c.redirect(`${issueUrl(issue)}?as=${encodeURIComponent(by.login)}${anchor}`, 303);
}

pages.get("/avatar.svg", (c) => c.body(AVATAR, 200, { "content-type": "image/svg+xml" }));

pages.get("/", (c) => render(c, "Repositories", homePage(c.var.site)));

pages.on("GET", [REPO, `${REPO}/issues`, `${REPO}/pulls`], (c) =>
  render(c, fullName(repoOf(c)), repoPage(repoOf(c))),
);

pages.get(`${REPO}/issues/new`, (c) => render(c, "New issue", newIssuePage(repoOf(c))));

pages.post(`${REPO}/issues/new`, sameOrigin, async (c) => {
  const fields = await form(c);
  const by = visitor(repoOf(c), fields);
  return showAfterAction(c, openIssue(repoOf(c), by, { title: fields.title ?? "", body: fields.body }), by);
});

pages.on("GET", THREAD, (c) =>
  render(c, issueOf(c).title, threadPage(issueOf(c), c.req.query("as") ?? "maintainer")),
);

pages.on("POST", THREAD, sameOrigin, async (c) => {
  const fields = await form(c);
  const issue = issueOf(c);
  const by = visitor(issue.repo, fields);
  pressButton(issue, by, fields);
  return showAfterAction(c, issue, by, "#act");
});

pages.get(`${REPO}/commit/:sha`, (c) => {
  const repo = repoOf(c);
  const { sha, parents, message, author } = readCommit(repo.git, found(repo.git.resolve(c.req.param("sha"))));
  const [subject = ""] = message.split("\n");
  return render(
    c,
    subject,
    html`${repoLink(repo)}
    <h1>${subject}</h1>
    <p class="quiet"><code>${sha.slice(0, 7)}</code> by ${author.name}</p>
    <h2>Checks</h2>${checkList(repo, sha)}
    <h2>Files changed</h2>${diff(changedFiles(repo.git, parents[0], sha))}`,
  );
});

pages.get(`${REPO}/actions/runs/:run/job/:id`, (c) => {
  const { check, steps, log } = byId(c, jobsOf(repoOf(c))).job;
  return render(
    c,
    check.name,
    html`${repoLink(repoOf(c))}
    <h1>${check.name} <span class="quiet">${check.conclusion ?? "running"}</span></h1>
    <ol>${steps.map(({ name, conclusion }) => html`<li>${name}: ${conclusion}</li>`)}</ol>
    ${log && html`<div class="box"><pre tabindex="0">${log}</pre></div>`}`,
  );
});

pages.all("*", () => {
  throw new Refusal(404, "The stand-in has no such page");
});
