import { type Context, Hono } from "hono";
import { z } from "zod";
import {
  addComment,
  deleteComment,
  editComment,
  editIssue,
  openIssue,
  setAssigned,
  setState,
} from "#demo/github/actions/issues.ts";
import {
  addLabel,
  createLabel,
  findLabel,
  newLabel,
  removeLabel,
  replaceLabels,
} from "#demo/github/actions/labels.ts";
import { hasRole, issuesOf, stateOf } from "#demo/github/records.ts";
import { found } from "#demo/github/refusal.ts";
import { commentJson, issueEventJson, issueJson, labelJson } from "#demo/github/shapes/issues.ts";
import type { Issue, Label, Role } from "#demo/github/state.ts";
import { requireRead, writer } from "./access.ts";
import { byId, input, moved, page, type RepoEnv, updatedSince } from "./http.ts";

export const issues = new Hono<RepoEnv>();

type Call = Context<RepoEnv>;
const EITHER = ["issues", "pull_requests"];
const ISSUE = "/issues/:number{[0-9]+}";
const permissionFor = (issue: Issue) => (issue.pull ? "pull_requests" : "issues");
const numbered = (c: Call) => c.var.repo.issues[Number(c.req.param("number")) - 1];
const labelsJson = (c: Call, labels: Label[]) => labels.map((label) => labelJson(c.var.repo, label));

function toRead(c: Call, issue = found(numbered(c))): Issue {
  requireRead(c.var, "issues", permissionFor(issue));
  return issue;
}

function toWrite(c: Call, role: Role, issue = found(numbered(c))) {
  return { issue, by: writer(c.var, permissionFor(issue), role) };
}

/** The filter and order that lists of issues and of pull requests share. */
export function listed<T extends Issue>(c: Call, all: T[]): T[] {
  const { state = "open", sort, direction } = c.req.query();
  const kept = all.filter((issue) => state === "all" || stateOf(issue) === state);
  if (sort === "updated") kept.sort((a, b) => a.updatedAt.localeCompare(b.updatedAt));
  return page(c, direction === "asc" ? kept : kept.reverse());
}

issues.use(`${ISSUE}/*`, async (c, next) => {
  const target = numbered(c)?.movedTo;
  if (!target) return next();
  const rest = c.req.url.replace(/^.*?\/issues\/\d+/, "");
  return moved(c, `${c.var.site.url}/api/v3/repositories/${target.repo.id}/issues/${target.number}${rest}`);
});

issues.get("/issues", (c) => {
  requireRead(c.var, "issues");
  const { labels, creator, assignee } = c.req.query();
  const matching = updatedSince(c, issuesOf(c.var.repo))
    .filter((issue) => !labels || labels.split(",").every((name) => findLabel(issue, name)))
    .filter((issue) => !creator || issue.author.login === creator)
    .filter((issue) => !assignee || issue.assignees.some((each) => each.login === assignee));
  return c.json(listed(c, matching).map(issueJson));
});

const names = z.array(z.string());
const draft = z.object({ title: z.string(), body: z.string().nullish(), labels: names.optional() });
export const issueEdit = draft
  .partial()
  .extend({ state: z.enum(["open", "closed"]).optional(), state_reason: z.string().nullish() });

issues.post("/issues", async (c) => {
  const { repo } = c.var;
  const by = writer(c.var, "issues", "read");
  const { labels, ...text } = await input(c, draft);
  const mayLabel = by.type === "Bot" || hasRole(repo, by, "write");
  return c.json(issueJson(openIssue(repo, by, { ...text, labels: mayLabel ? labels : [] })), 201);
});

issues.get(ISSUE, (c) => c.json(issueJson(toRead(c))));

issues.patch(ISSUE, async (c) => {
  const { issue, by } = toWrite(c, "triage");
  const edit = await input(c, issueEdit);
  editIssue(issue, by, edit);
  if (edit.labels) replaceLabels(issue, by, edit.labels);
  if (edit.state) setState(issue, by, edit.state, edit.state_reason);
  return c.json(issueJson(issue));
});

issues.get(`${ISSUE}/events`, (c) =>
  c.json(page(c, toRead(c).events).map((event) => issueEventJson(c.var.repo, event))),
);

issues.on(["POST", "DELETE"], `${ISSUE}/assignees`, async (c) => {
  const { issue, by } = toWrite(c, "triage");
  const adding = c.req.method === "POST";
  for (const login of (await input(c, z.object({ assignees: names }))).assignees) {
    const who = c.var.site.accounts.get(login.toLowerCase());
    // Someone who cannot be assigned is dropped without a word.
    if (who && (!adding || issue.repo.roles.has(who.login))) setAssigned(issue, by, who, adding);
  }
  return c.json(issueJson(issue), adding ? 201 : 200);
});

export const commentDraft = z.object({ body: z.string() });

issues.get(`${ISSUE}/comments`, (c) => {
  const issue = toRead(c);
  return c.json(page(c, updatedSince(c, issue.comments)).map((comment) => commentJson(issue, comment)));
});

issues.post(`${ISSUE}/comments`, async (c) => {
  const { issue, by } = toWrite(c, "read");
  return c.json(commentJson(issue, addComment(issue, by, (await input(c, commentDraft)).body)), 201);
});

const commentsOf = (c: Call) =>
  issuesOf(c.var.repo).flatMap((issue) =>
    issue.comments.map((comment) => ({ id: comment.id, updatedAt: comment.updatedAt, issue, comment })),
  );

issues.get("/issues/comments", (c) => {
  requireRead(c.var, ...EITHER);
  const all = updatedSince(c, commentsOf(c)).sort((a, b) => a.id - b.id);
  return c.json(page(c, all).map(({ issue, comment }) => commentJson(issue, comment)));
});

issues.on(["GET", "PATCH", "DELETE"], "/issues/comments/:id", async (c) => {
  const { issue, comment } = byId(c, commentsOf(c));
  if (c.req.method === "GET") return c.json(commentJson(toRead(c, issue), comment));
  const { grant } = c.var;
  // Write access is enough to change anyone's comment, so a wrong id overwrites a stranger's words.
  const { by } = toWrite(
    c,
    grant.kind === "user" && grant.account === comment.author ? "read" : "write",
    issue,
  );
  if (c.req.method === "DELETE") {
    deleteComment(issue, by, comment);
    return c.body(null, 204);
  }
  editComment(issue, by, comment, (await input(c, commentDraft)).body);
  return c.json(commentJson(issue, comment));
});

issues.get("/labels", (c) => {
  requireRead(c.var, ...EITHER);
  return c.json(labelsJson(c, page(c, c.var.repo.labels)));
});

issues.get("/labels/:name{.+}", (c) => {
  requireRead(c.var, ...EITHER);
  return c.json(labelJson(c.var.repo, found(findLabel(c.var.repo, c.req.param("name")))));
});

issues.post("/labels", async (c) => {
  const by = writer(c.var, EITHER);
  const label = z.object({
    name: z.string(),
    color: z.string().optional(),
    description: z.string().nullish(),
  });
  const { name, color, description } = await input(c, label);
  return c.json(labelJson(c.var.repo, createLabel(c.var.repo, by, newLabel(name, color, description))), 201);
});

issues.get(`${ISSUE}/labels`, (c) => c.json(labelsJson(c, page(c, toRead(c).labels))));

issues.on(["POST", "PUT"], `${ISSUE}/labels`, async (c) => {
  const { issue, by } = toWrite(c, "triage");
  const wanted = await input(
    c,
    z.union([names, z.object({ labels: names }).transform(({ labels }) => labels)]),
  );
  if (c.req.method === "PUT") replaceLabels(issue, by, wanted);
  else for (const name of wanted) addLabel(issue, by, name);
  return c.json(labelsJson(c, issue.labels));
});

issues.delete(`${ISSUE}/labels/:name{.+}`, (c) => {
  const { issue, by } = toWrite(c, "triage");
  removeLabel(issue, by, c.req.param("name"));
  return c.json(labelsJson(c, issue.labels));
});
