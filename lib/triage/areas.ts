/** An issue's areas, by a vote of the labelled issues that are most like it. */
import type { Boilerplate } from "./boilerplate.ts";
import { mapGently } from "./breathe.ts";
import type { LabelledIssue } from "./issue.ts";
import type { LabelKinds } from "./label-kinds.ts";
import { isDecision } from "./labels.ts";
import { type Match, SimilarIssues } from "./similar.ts";
import { weighTerms } from "./terms.ts";

/** For each area, the votes that it got on past issues, and whether people had chosen it too. */
export type AreaTrials = Map<string, { vote: number; isRight: boolean }[]>;

export type AreaGuess = { name: string; confidence: number };

const mostTrials = 1000;
const leastVote = 0.3;
const nearestTrials = 20;

/** Replays the history, oldest first. A label that does not follow the text ends up with no confidence. */
export async function tryAreas(
  history: LabelledIssue[],
  labelKinds: LabelKinds,
  boilerplate: Boilerplate,
): Promise<AreaTrials> {
  const names = [...new Set(history.flatMap(({ labels }) => labels))];
  const areas = names.filter((name) => !labelKinds.has(name) && !isDecision(name));
  const trials: AreaTrials = new Map(areas.map((name) => [name, []]));
  if (areas.length === 0) return trials;

  const index = new SimilarIssues();
  await mapGently(history, (issue) => {
    const entry = { ...issue, terms: weighTerms(issue, boilerplate) };
    if (history.length - index.size <= mostTrials) {
      for (const [name, vote] of votesOf(index.search(entry)))
        trials.get(name)?.push({ vote, isRight: issue.labels.includes(name) });
    }
    index.add(entry);
  });
  return trials;
}

/** Best first. The confidence is how often a vote of about this strength was right. */
export function guessAreas(matches: Match[], trials: AreaTrials): AreaGuess[] {
  return votesOf(matches)
    .flatMap(([name, vote]) => {
      // A weaker vote that was right speaks for this one. A much stronger one does not.
      const near = (trials.get(name) ?? [])
        .filter((trial) => trial.vote <= vote + 0.1)
        .sort((one, other) => Math.abs(one.vote - vote) - Math.abs(other.vote - vote))
        .slice(0, nearestTrials);
      const right = near.filter(({ isRight }) => isRight).length;
      return right > 0 ? { name, confidence: right / (near.length + 2) } : [];
    })
    .sort((one, other) => other.confidence - one.confidence);
}

function votesOf(matches: Match[]): [string, number][] {
  const voters = matches.filter(({ labels }) => labels.length > 0);
  // A lone and distant neighbour must not make a full vote.
  const total = voters.reduce((sum, { similarity }) => sum + similarity ** 2, 0.02);
  const votes = new Map<string, number>();
  for (const { labels, similarity } of voters) {
    for (const name of labels) votes.set(name, (votes.get(name) ?? 0) + similarity ** 2 / total);
  }
  return [...votes].filter(([, vote]) => vote >= leastVote);
}
