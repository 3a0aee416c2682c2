import { type IssueDraft, openIssue } from "#demo/github/actions/issues.ts";
import { newLabel, renameLabel } from "#demo/github/actions/labels.ts";
import { openPull, type PullDraft } from "#demo/github/actions/pulls.ts";
import { branchHead, type Files, moveRef, signatureOf, treeWith } from "#demo/github/actions/refs.ts";
import {
  createRepo,
  forkRepo,
  install,
  renameRepo,
  setPrivate,
  uninstall,
} from "#demo/github/actions/repos.ts";
import { account, fullName, issuesOf, pullsOf } from "#demo/github/records.ts";
import { found } from "#demo/github/refusal.ts";
import { htmlUrl } from "#demo/github/shapes/repos.ts";
import type { Repo, Role, Site } from "#demo/github/state.ts";
import { act, type By } from "./actor.ts";
import { ciHandle } from "./ci.ts";
import { IssueHandle } from "./issue.ts";
import { PullHandle } from "./pull.ts";

export interface RepoOptions {
  /** The App's owner by default. A login that is not yet known becomes an organization. */
  owner?: string;
  name: string;
  private?: boolean;
  defaultBranch?: string;
  /** Laid over `fromDirectory` when both are given. */
  files?: Files;
  fromDirectory?: string;
  labels?: string[];
  collaborators?: Record<string, Role>;
}

export function seedRepo(site: Site, options: RepoOptions): Promise<RepoHandle> {
  const { name, defaultBranch = "main", files = {}, fromDirectory, labels = [] } = options;
  const collaborators = Object.entries<Role>(
    options.collaborators ?? { maintainer: "write", triager: "triage" },
  );
  return act(site, {}, (by) => {
    const repo = createRepo(site, {
      owner: account(site, options.owner ?? site.app.owner.login, "Organization"),
      name,
      defaultBranch,
      private: options.private ?? false,
      roles: new Map(collaborators.map(([login, role]) => [account(site, login).login, role])),
      labels: labels.map((label) => newLabel(label)),
    });
    const tree = treeWith(repo, fromDirectory && repo.git.importDirectory(fromDirectory), files);
    const first = repo.git.writeCommit({
      tree,
      parents: [],
      message: "Initial commit\n",
      author: signatureOf(by),
    });
    moveRef(repo, by, `refs/heads/${defaultBranch}`, first);
    install(repo, by);
    return new RepoHandle(repo);
  });
}

export class RepoHandle {
  readonly #repo: Repo;
  readonly id: number;
  readonly gitDirectory: string;
  readonly ci: ReturnType<typeof ciHandle>;

  constructor(repo: Repo) {
    this.#repo = repo;
    this.id = repo.id;
    this.ci = ciHandle(repo);
    this.gitDirectory = repo.git.directory;
  }

  get fullName() {
    return fullName(this.#repo);
  }
  get url() {
    return htmlUrl(this.#repo);
  }
  get cloneUrl() {
    return `${this.url}.git`;
  }
  get installationId() {
    return found(this.#repo.installation, `The App is not installed on ${this.fullName}.`).id;
  }
  get labels() {
    return this.#repo.labels.map((label) => label.name);
  }
  get branches() {
    return this.#repo.git.refs("refs/heads/").map(({ ref }) => ref.slice("refs/heads/".length));
  }
  get issues() {
    return issuesOf(this.#repo)
      .filter((issue) => !issue.pull)
      .map((issue) => new IssueHandle(issue));
  }
  get pulls() {
    return pullsOf(this.#repo).map((issue) => new PullHandle(issue));
  }

  /** The commit that a branch, tag or sha names. */
  head(ref = this.#repo.defaultBranch): string {
    return found(this.#repo.git.resolve(ref), `${this.fullName} has no ${ref}.`);
  }

  /** Pushes one commit and resolves to its sha. A new branch starts at the default one; `from` forces the push. */
  commit(options: { files: Files; message?: string; branch?: string; from?: string } & By): Promise<string> {
    const repo = this.#repo;
    const { files, message = "Update files", branch = repo.defaultBranch, from } = options;
    return act(repo.site, options, (by) => {
      const parent = from ? this.head(from) : (branchHead(repo, branch) ?? this.head());
      const tree = treeWith(repo, parent, files);
      const sha = repo.git.writeCommit({
        tree,
        parents: [parent],
        message: `${message}\n`,
        author: signatureOf(by),
      });
      moveRef(repo, by, `refs/heads/${branch}`, sha);
      return sha;
    });
  }

  tag(name: string, options?: { ref?: string } & By) {
    return act(this.#repo.site, options, (by) =>
      moveRef(this.#repo, by, `refs/tags/${name}`, this.head(options?.ref)),
    );
  }

  deleteBranch(name: string, options?: By) {
    return act(this.#repo.site, options, (by) => moveRef(this.#repo, by, `refs/heads/${name}`, null));
  }

  setRole(login: string, role: Role | null) {
    const who = account(this.#repo.site, login);
    if (role) this.#repo.roles.set(who.login, role);
    else this.#repo.roles.delete(who.login);
  }

  setPrivate(hidden = true, options?: By) {
    return act(this.#repo.site, options, (by) => setPrivate(this.#repo, by, hidden));
  }

  rename(name: string, options?: By) {
    return act(this.#repo.site, options, (by) => renameRepo(this.#repo, by, name));
  }

  renameLabel(from: string, to: string, options?: By) {
    return act(this.#repo.site, options, (by) => renameLabel(this.#repo, by, from, to));
  }

  install(options?: By) {
    return act(this.#repo.site, options, (by) => install(this.#repo, by));
  }

  /** Taking the App off an account's last repository deletes the installation. */
  uninstall(options?: By) {
    return act(this.#repo.site, options, (by) => uninstall(this.#repo, by));
  }

  /** The App is not installed on the fork. */
  fork(options: Required<By>): Promise<RepoHandle> {
    return act(this.#repo.site, options, (by) => new RepoHandle(forkRepo(this.#repo, by)));
  }

  openIssue(draft: IssueDraft & Required<By>): Promise<IssueHandle> {
    return act(this.#repo.site, draft, (by) => new IssueHandle(openIssue(this.#repo, by, draft)));
  }

  openPull(draft: PullDraft & By): Promise<PullHandle> {
    return act(this.#repo.site, draft, (by) => new PullHandle(openPull(this.#repo, by, draft)));
  }

  pull(number: number): PullHandle {
    return found(
      this.pulls.find((pull) => pull.number === number),
      `${this.fullName} has no pull request ${number}.`,
    );
  }

  issue(number: number): IssueHandle {
    return new IssueHandle(found(this.#repo.issues[number - 1], `${this.fullName} has no issue ${number}.`));
  }
}
