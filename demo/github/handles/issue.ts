import {
  addComment,
  deleteComment,
  editComment,
  editIssue,
  setAssigned,
  setState,
  transferIssue,
} from "#demo/github/actions/issues.ts";
import { addLabel, removeLabel } from "#demo/github/actions/labels.ts";
import { account, stateOf } from "#demo/github/records.ts";
import { found } from "#demo/github/refusal.ts";
import { issueUrl } from "#demo/github/shapes/issues.ts";
import type { Account, Authored, Issue } from "#demo/github/state.ts";
import { act, type By } from "./actor.ts";

export const textView = ({ id, author, body }: Authored) => ({ id, author: author.login, body });

export class IssueHandle<T extends Issue = Issue> {
  protected readonly issue: T;
  readonly number: number;

  constructor(issue: T) {
    this.issue = issue;
    this.number = issue.number;
  }

  get url() {
    return issueUrl(this.issue);
  }
  get title() {
    return this.issue.title;
  }
  get body() {
    return this.issue.body;
  }
  get author() {
    return this.issue.author.login;
  }
  get state() {
    return stateOf(this.issue);
  }
  get labels() {
    return this.issue.labels.map((label) => label.name);
  }
  get assignees() {
    return this.issue.assignees.map((each) => each.login);
  }
  get comments() {
    return this.issue.comments.map(textView);
  }

  protected act<R>(options: By | undefined, action: (who: Account) => R) {
    return act(this.issue.repo.site, options, action);
  }

  addLabel(name: string, options?: By) {
    return this.act(options, (by) => addLabel(this.issue, by, name));
  }

  removeLabel(name: string, options?: By) {
    return this.act(options, (by) => removeLabel(this.issue, by, name));
  }

  comment(body: string, options?: By) {
    return this.act(options, (by) => textView(addComment(this.issue, by, body)));
  }

  editComment(id: number, body: string, options?: By) {
    return this.act(options, (by) => editComment(this.issue, by, this.#comment(id), body));
  }

  deleteComment(id: number, options?: By) {
    return this.act(options, (by) => deleteComment(this.issue, by, this.#comment(id)));
  }

  /** By the issue's author, unless `by` says otherwise. */
  edit(edit: { title?: string; body?: string } & By) {
    return this.act({ by: edit.by ?? this.author }, (by) => editIssue(this.issue, by, edit));
  }

  close(options?: By & { reason?: "completed" | "not_planned" | "duplicate" }) {
    return this.act(options, (by) => setState(this.issue, by, "closed", options?.reason));
  }

  reopen(options?: By) {
    return this.act(options, (by) => setState(this.issue, by, "open"));
  }

  assign(login: string, options?: By) {
    return this.act(options, (by) => setAssigned(this.issue, by, account(this.issue.repo.site, login), true));
  }

  unassign(login: string, options?: By) {
    return this.act(options, (by) =>
      setAssigned(this.issue, by, account(this.issue.repo.site, login), false),
    );
  }

  /** Resolves to the issue under its new number. */
  transfer(to: { id: number }, options?: By): Promise<IssueHandle> {
    const target = found(this.issue.repo.site.repos.find((repo) => repo.id === to.id));
    return this.act(options, (by) => new IssueHandle(transferIssue(this.issue, by, target)));
  }

  #comment(id: number) {
    return found(
      this.issue.comments.find((comment) => comment.id === id),
      `There is no comment ${id}.`,
    );
  }
}
