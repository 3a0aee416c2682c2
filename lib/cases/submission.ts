/** The part of the fold that follows a candidate from its sealing to the branch. */
import type { Proof } from "#lib/proof/types.ts";
import type { Candidate, HandOff, Logged } from "./events.ts";
import { moveHead } from "./pull.ts";
import type { Run } from "./run.ts";

const maxRejections = 3;
/** Two bots can keep each other busy for ever. */
const maxUnattendedPushes = 6;

export type Submission = Candidate & {
  stage: "proving" | "comparing" | "returned" | "held" | "cleared" | "pushed";
  proof?: Proof;
  doubt?: string | null;
  releasedBy?: string;
  commit?: string;
};

/** Returns a hand-off where the event leaves the run with no way on. */
export function applyToSubmission(run: Run, candidate: Submission, event: Logged): HandOff | undefined {
  switch (event.type) {
    case "proved":
      candidate.proof = event.proof;
      if (showsTheBug(event.proof)) run.reproduction = candidate;
      if (provesNoBug(candidate, event.proof) && !run.reproduction && !run.pull)
        run.ending = { kind: "not-reproduced" };
      candidate.stage = stageAfterProof(run, candidate, event.proof);
      if (candidate.stage !== "returned") return;
      run.calledAt = event.id;
      if (candidate.purpose === "check" || run.ending || ++run.rejections < maxRejections) return;
      return { cause: "attempts", detail: "" };
    case "compared":
      candidate.doubt = event.doubt;
      candidate.stage = event.doubt === null ? "cleared" : "held";
      // The goal may have grown since it was sealed, and a test alone is no fix.
      if (candidate.change && run.goal === "fix" && candidate.proof?.verdict === "proven") return;
      candidate.stage = "returned";
      if (run.goal === "reproduce") run.ending = { kind: "reproduced" };
      else run.calledAt = event.id;
      return;
    case "released":
      Object.assign(candidate, { stage: "cleared", releasedBy: event.by });
      return;
    case "committed":
      candidate.commit = event.commit;
      return;
    case "pushed": {
      const { commit, branch, loggedAt: since } = event;
      const { tree, base: mergeBase, proof, releasedBy: waivedBy } = candidate;
      candidate.stage = "pushed";
      Object.assign(run, { published: candidate, mergeParent: undefined });
      moveHead(run, { commit, tree, branch, mergeBase, isOwn: true, isFork: false, since, proof, waivedBy });
      return ++run.unattendedPushes < maxUnattendedPushes ? undefined : { cause: "revisions", detail: "" };
    }
  }
}

function stageAfterProof(run: Run, candidate: Submission, proof: Proof): Submission["stage"] {
  if (candidate.purpose === "check") return "returned";
  if (run.goal === "reproduce") return showsTheBug(proof) ? "comparing" : "returned";
  if (proof.verdict === "proven") return "comparing";
  return candidate.unproven && candidate.change ? "held" : "returned";
}

const showsTheBug = (proof: Proof) => proof.verdict === "reproduced" || proof.verdict === "proven";

const provesNoBug = ({ purpose, testsOnly, unproven }: Candidate, proof: Proof) =>
  purpose === "submit" && proof.verdict === "not-reproduced" && testsOnly && !unproven;
