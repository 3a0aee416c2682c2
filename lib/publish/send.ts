import type { Write } from "#lib/cases/intents.ts";
import { check, rerun, reviewRequest } from "./checks.ts";
import { progress, reply } from "./comments.ts";
import { branch, commit, pull } from "./commits.ts";
import { labels } from "./labels.ts";
import { relay } from "./relay.ts";
import type { Sender } from "./sender.ts";

const senders: { [Kind in Write["kind"]]: Sender<Kind> } = {
  progress,
  reply,
  labels,
  commit,
  branch,
  pull,
  check,
  rerun,
  relay,
  "review-request": reviewRequest,
};

export function senderFor<Kind extends Write["kind"]>(kind: Kind): Sender<Kind> {
  return senders[kind];
}
