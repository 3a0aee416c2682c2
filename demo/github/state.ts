import type { Git } from "./git.ts";
import type { Webhooks } from "./webhooks.ts";

export const ROLES = ["read", "triage", "write", "maintain", "admin"] as const;
export type Role = (typeof ROLES)[number];
export type Level = "read" | "write";
export type Permissions = Record<string, Level | undefined>;

export interface Account {
  id: number;
  login: string;
  type: "User" | "Bot" | "Organization";
}

export interface App {
  id: number;
  slug: string;
  owner: Account;
  bot: Account;
  permissions: Permissions;
  privateKey: string;
  publicKey: string;
  webhookSecret: string;
  clientId: string;
  clientSecret: string;
}

export interface Installation {
  id: number;
  account: Account;
}

/** What a request's credentials stand for. */
export type Grant =
  | { kind: "anonymous" | "app" }
  | { kind: "user"; account: Account; expiresAt: number }
  | {
      kind: "installation";
      installation: Installation;
      /** Null when the token was not narrowed to some repositories. */
      repositoryIds: number[] | null;
      permissions: Permissions;
      expiresAt: number;
    };

export interface Site {
  url: string;
  consoleUrl?: string;
  directory: string;
  app: App;
  accounts: Map<string, Account>;
  installations: Installation[];
  repos: Repo[];
  tokens: Map<string, Grant>;
  webhooks: Webhooks;
}

export interface Label {
  id: number;
  name: string;
  color: string;
  description: string | null;
}

export interface Repo {
  site: Site;
  id: number;
  owner: Account;
  name: string;
  formerNames: string[];
  private: boolean;
  defaultBranch: string;
  parent?: Repo;
  installation?: Installation;
  git: Git;
  roles: Map<string, Role>;
  labels: Label[];
  issues: Issue[];
  /** Commits that GitHub would have signed. */
  verified: Set<string>;
  /** Branch name to the checks that it requires. */
  protection: Map<string, RequiredCheck[]>;
  rulesets: Ruleset[];
  checkRuns: CheckRun[];
  statuses: Status[];
  workflowRuns: WorkflowRun[];
  deployments: Deployment[];
  createdAt: string;
}

export interface Authored {
  id: number;
  author: Account;
  body: string;
  createdAt: string;
  updatedAt: string;
}

export interface IssueEvent {
  id: number;
  event: string;
  actor: Account;
  createdAt: string;
  detail: { label?: { name: string; color: string } } & Record<string, unknown>;
}

export interface Issue extends Authored {
  repo: Repo;
  number: number;
  title: string;
  closedAt: string | null;
  stateReason: string | null;
  labels: Label[];
  assignees: Account[];
  comments: Authored[];
  events: IssueEvent[];
  movedTo?: Issue;
  /** The address of the pull request whose merge closed it. */
  closedBy?: string;
  pull?: PullDetails;
}

export interface PullDetails {
  id: number;
  head: { repo: Repo; ref: string; sha: string };
  base: { ref: string; sha: string };
  draft: boolean;
  /** Unset until someone asks after a push; a null commit means a conflict. */
  testMerge?: { commit: string | null };
  merged?: { by: Account; commit: string };
  reviewers: Account[];
  reviews: Review[];
  reviewComments: ReviewComment[];
}

export type Pull = Issue & { pull: PullDetails };

export interface Review extends Authored {
  state: "APPROVED" | "CHANGES_REQUESTED" | "COMMENTED" | "DISMISSED";
  commit: string;
}

export interface ReviewComment extends Authored {
  review: Review;
  path: string;
  line: number;
  inReplyTo?: number;
}

export interface RequiredCheck {
  context: string;
  /** Pins the requirement to one App. */
  appId?: number;
}

export interface Ruleset {
  id: number;
  branch: string;
  checks: RequiredCheck[];
  enforcement: "active" | "evaluate" | "disabled";
}

export interface CheckRun {
  id: number;
  bot: Account;
  sha: string;
  name: string;
  status: "queued" | "in_progress" | "completed";
  conclusion: string | null;
  detailsUrl: string | null;
  externalId: string;
  output: { title: string; summary: string; text?: string } | null;
  startedAt: string;
  completedAt: string | null;
}

export interface Status {
  id: number;
  creator: Account;
  sha: string;
  context: string;
  state: "pending" | "success" | "failure" | "error";
  description: string | null;
  targetUrl: string | null;
  createdAt: string;
}

export interface Job {
  /** An Actions job is a check run, and shares its id. */
  check: CheckRun;
  attempt: number;
  steps: { name: string; conclusion: string }[];
  log: string;
}

export interface WorkflowRun {
  id: number;
  name: string;
  sha: string;
  attempt: number;
  jobs: Job[];
  createdAt: string;
}

export interface Deployment {
  id: number;
  creator: Account;
  sha: string;
  environment: string;
  statuses: { id: number; state: string; url: string; createdAt: string }[];
  createdAt: string;
}
