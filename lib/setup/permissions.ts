/** All that Docket asks of GitHub. Workflows is left out on purpose, so that it can never change CI. */
import type { Permissions } from "#lib/github/client.ts";

export type Need = {
  permission: keyof Permissions;
  /** As GitHub's settings page spells it. */
  title: string;
  level: "read" | "write";
  purpose: string;
  events: string[];
  /** Docket works without it, and gives up only its purpose. */
  isOptional?: boolean;
};

export const needs: Need[] = [
  {
    permission: "metadata",
    title: "Metadata",
    level: "read",
    purpose: "who may ask for work",
    events: ["repository", "label"],
  },
  {
    permission: "issues",
    title: "Issues",
    level: "write",
    purpose: "triage, labels and comments",
    events: ["issues", "issue_comment"],
  },
  {
    permission: "pull_requests",
    title: "Pull requests",
    level: "write",
    purpose: "opening and carrying pull requests",
    events: ["pull_request", "pull_request_review", "pull_request_review_comment"],
  },
  {
    permission: "contents",
    title: "Contents",
    level: "write",
    purpose: "the source, and Docket's branches",
    events: ["push"],
  },
  {
    permission: "checks",
    title: "Checks",
    level: "write",
    purpose: "reading checks, and the Docket check run",
    events: ["check_run"],
    isOptional: true,
  },
  {
    permission: "statuses",
    title: "Commit statuses",
    level: "read",
    purpose: "required statuses",
    events: ["status"],
    isOptional: true,
  },
  {
    permission: "actions",
    title: "Actions",
    level: "write",
    purpose: "job logs, and running a job again",
    events: ["workflow_run"],
    isOptional: true,
  },
  {
    permission: "deployments",
    title: "Deployments",
    level: "read",
    purpose: "previews",
    events: ["deployment_status"],
    isOptional: true,
  },
];

/** An App or one of its installations, as GitHub describes it. */
export type Granted = { permissions: Record<string, string | undefined>; events?: string[] };

export type Lack = { what: string; purpose: string; isOptional: boolean };

/** A missing permission stands for its events too, as GitHub does not offer them without it. */
export function lacking({ permissions, events = [] }: Granted): Lack[] {
  return needs.flatMap(({ permission, title, level, purpose, isOptional = false, ...need }) => {
    const isHeld = [level, "write", "admin"].includes(permissions[permission] ?? "");
    const missing = isHeld
      ? need.events.filter((event) => !events.includes(event)).map((event) => `the ${event} event`)
      : [`${title}: ${level}`];
    return missing.map((what) => ({ what, purpose, isOptional }));
  });
}
