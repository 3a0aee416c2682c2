import { nextId, sameName } from "#demo/github/records.ts";
import { found, invalid } from "#demo/github/refusal.ts";
import { labelJson } from "#demo/github/shapes/issues.ts";
import type { Account, Issue, Label, Repo } from "#demo/github/state.ts";
import { announce, announceChange, recordEvent } from "./announce.ts";

export const findLabel = (holder: Repo | Issue, name: string) =>
  holder.labels.find((label) => sameName(label.name, name));

export function newLabel(name: string, color = "ededed", description: string | null = null): Label {
  if (!name.trim() || name.length > 50) throw invalid("Label", { code: "invalid", field: "name" });
  if (!/^[0-9a-f]{6}$/i.test(color)) throw invalid("Label", { code: "invalid", field: "color" });
  if (description && description.length > 100) {
    throw invalid("Label", {
      field: "description",
      message: "description is too long (maximum is 100 characters)",
    });
  }
  return { id: nextId(), name, color, description };
}

export function createLabel(repo: Repo, by: Account, label: Label): Label {
  if (findLabel(repo, label.name)) throw invalid("Label", { code: "already_exists", field: "name" });
  repo.labels.push(label);
  announce(repo, "label", by, { action: "created", label: labelJson(repo, label) });
  return label;
}

/** Its issues share the record, and as on GitHub, none counts as updated. */
export function renameLabel(repo: Repo, by: Account, from: string, to: string) {
  const label = Object.assign(found(findLabel(repo, from)), { name: to });
  announce(repo, "label", by, {
    action: "edited",
    label: labelJson(repo, label),
    changes: { name: { from } },
  });
}

/** GitHub creates a label that it does not know. */
export const ensureLabel = (repo: Repo, by: Account, name: string) =>
  findLabel(repo, name) ?? createLabel(repo, by, newLabel(name));

export function announceLabel(issue: Issue, by: Account, action: "labeled" | "unlabeled", label: Label) {
  recordEvent(issue, by, action, { label: { name: label.name, color: label.color } });
  announceChange(issue, by, action, { label: labelJson(issue.repo, label) });
}

export function addLabel(issue: Issue, by: Account, name: string) {
  if (findLabel(issue, name)) return;
  const label = ensureLabel(issue.repo, by, name);
  issue.labels.push(label);
  announceLabel(issue, by, "labeled", label);
}

export function removeLabel(issue: Issue, by: Account, name: string) {
  const label = found(findLabel(issue, name), "Label does not exist");
  issue.labels = issue.labels.filter((each) => each !== label);
  announceLabel(issue, by, "unlabeled", label);
}

export function replaceLabels(issue: Issue, by: Account, names: string[]) {
  const unwanted = issue.labels.filter((label) => !names.some((name) => sameName(name, label.name)));
  for (const label of unwanted) removeLabel(issue, by, label.name);
  for (const name of names) addLabel(issue, by, name);
}
