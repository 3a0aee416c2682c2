/** One triage from all that is known: what people chose, what the history suggests, and what a model says. */
import type { Generate } from "#lib/models/generate.ts";
import type { Report } from "./issue.ts";
import type { Kind } from "./kinds.ts";
import type { Area } from "./labels.ts";
import type { Assessment } from "./lesson.ts";
import { askModel, type Example, type Opinion } from "./opinion.ts";
import { soundsVulnerable } from "./vulnerability.ts";

/** `fixedBy` is the address of the pull request or commit that closed it. */
export type Duplicate = { number: number; state: "open" | "completed" | "closed"; fixedBy?: string };

export type Triage = Omit<Opinion, "severity" | "size"> & {
  /** Only a model judges these two. */
  severity?: Opinion["severity"];
  size?: Opinion["size"];
  /** Where the kind came from. `wording` is all that a repository with too little history has. */
  source: "people" | "history" | "model" | "wording";
  /** Otherwise the kind is only a best guess, and nothing follows from it. */
  isSure: boolean;
  similar: number[];
  duplicate?: Duplicate;
};

export type Knowledge = {
  assessment: Assessment;
  /** The kind that people have already labelled it with. */
  chosenKind: Kind | undefined;
  examples: Example[];
  duplicate: Duplicate | undefined;
  areas: Area[];
  leastConfidence: number;
};

/** The kind, where no model is needed for it. */
export function settledKind({ assessment, chosenKind, leastConfidence }: Knowledge) {
  const { kind, confidence, isFromHistory } = assessment;
  if (chosenKind) return { kind: chosenKind, confidence: 1, source: "people" } as const;
  if (isFromHistory && confidence >= leastConfidence) return { kind, confidence, source: "history" } as const;
}

export async function triageIssue(
  report: Report,
  knowledge: Knowledge,
  generate?: Generate,
): Promise<Triage> {
  const { assessment, areas, examples, duplicate, leastConfidence } = knowledge;
  const settled = settledKind(knowledge);
  const opinion = generate && (await askModel(generate, report, { areas, examples, kind: settled?.kind }));
  // Few histories hold any spam, so they are sure of some other kind for it.
  const isSpam = opinion?.kind === "spam" && settled?.source === "history";
  const guess = opinion
    ? { ...opinion, source: "model" as const }
    : {
        kind: assessment.kind,
        confidence: assessment.confidence,
        source: assessment.isFromHistory ? ("history" as const) : ("wording" as const),
        vulnerability: soundsVulnerable(report),
        ...{ summary: "", reproducible: true, dataLoss: false, questions: [] },
      };
  const triage = { ...guess, ...(!isSpam && settled) };

  const voted = assessment.areas.flatMap(({ name, confidence }) =>
    confidence >= leastConfidence ? name : [],
  );
  const named = new Set([...voted, ...(opinion?.areas ?? [])]);
  return {
    ...triage,
    isSure: triage.source !== "wording" && triage.confidence >= leastConfidence,
    // What the model makes up is dropped.
    areas: [...named].filter((name) => areas.some((area) => area.name === name)).slice(0, 3),
    similar: assessment.matches.flatMap(({ number, similarity }) => (similarity >= 0.2 ? number : [])),
    duplicate,
  };
}
