import type { BisectState } from "#lib/proof/bisect/bisect.ts";
import type { ProofState } from "#lib/proof/proof.ts";
import type { WorkspaceState } from "#lib/workspace/workspace.ts";

/** Where a case's steps have got to between events. Losing it costs time, and no work. */
export type Work = {
  /** The id of the tool call whose command was started. It outlives the sandbox, so that it never runs twice. */
  startedCall?: string;
  /** When the pull request was last read, and what had called for it. */
  read?: { at: number; cue: string };
  sandboxes?: SandboxWork;
};

export type SandboxWork = {
  /** Every sandbox in use has a name that starts with this. */
  prefix: string;
  /** The origin of the checkpoints that they were made for. */
  originId: number;
  /** The time up to which they are in the ledger. */
  paidUntil: number;
  preparing?: WorkspaceState;
  /** The author's workspace is ready, and holds this tree. */
  ready?: { tree: string; build: string | null };
  proving?: { name: string; state: ProofState };
  bisecting?: BisectState;
};
