import type { ReactNode } from "react";
import type { Group } from "#lib/cases/status.ts";
import { verdictWords } from "#lib/messages/proof.ts";
import type { VerdictKind } from "#lib/proof/types.ts";
import { type Tone, tones } from "./tones.ts";

export function Badge({ tone = "plain", children }: { tone?: Tone | undefined; children: ReactNode }) {
  return (
    <span className={`whitespace-nowrap rounded-full border px-2 py-px font-medium text-xs ${tones[tone]}`}>
      {children}
    </span>
  );
}

const verdictTones: Partial<Record<VerdictKind, Tone>> = {
  proven: "good",
  reproduced: "good",
  flaky: "warn",
  inconclusive: "warn",
  "not-fixed": "bad",
  "breaks-others": "bad",
  "environment-failed": "bad",
};

export function Verdict({ verdict }: { verdict: VerdictKind }) {
  return (
    <span data-verdict={verdict} className="inline-flex">
      <span className="sr-only">Verdict: </span>
      <Badge tone={verdictTones[verdict]}>{verdictWords[verdict]}</Badge>
    </span>
  );
}

const groupMarks: Record<Group, { colour: string; path: string }> = {
  "needs-maintainer": { colour: "text-warn", path: "M8 4.8v3.6M8 11v.1" },
  "ready-for-review": { colour: "text-good", path: "M5.2 8h5.4M8.4 5.6 10.8 8l-2.4 2.4" },
  working: { colour: "text-accent", path: "M5 8h.1M8 8h.1M11 8h.1" },
  waiting: { colour: "text-quiet", path: "M8 4.8V8l2.2 1.4" },
  done: { colour: "text-quiet", path: "m5.3 8.2 1.9 1.9 3.5-3.9" },
};

export function GroupMark({ group }: { group: Group }) {
  const { colour, path } = groupMarks[group];
  return (
    <svg
      viewBox="0 0 16 16"
      className={`size-4 shrink-0 fill-none stroke-current ${colour}`}
      aria-hidden="true"
    >
      <circle cx="8" cy="8" r="6.5" strokeWidth="1.4" />
      <path d={path} strokeWidth="1.5" strokeLinecap="round" strokeLinejoin="round" />
    </svg>
  );
}
