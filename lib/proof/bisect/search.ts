/** Chooses the next commit to try, from the attempts so far and the shape of the history. */
import type { Attempt, BisectKind, BisectRequest } from "./types.ts";

export type History = {
  /** Older and older ancestors of the bad commit, among which to look for a good one. */
  ancestors(): Promise<string[]>;
  /** The commits that may be the culprit, the one that best halves them first. */
  between(goods: string[], bad: string): Promise<string[]>;
  parents(commit: string): Promise<string[]>;
};

export type Probe = Pick<Attempt, "commit" | "rigour">;
export type Conclusion = { kind: BisectKind; candidates?: string[]; about?: string | undefined };

/** Past this many, a bisect would be a walk through the whole range. */
const mostSkips = 40;

const decides = ({ outcome }: Attempt) => outcome === "good" || outcome === "bad";
const contradict = (one: Attempt, other: Attempt) =>
  one.commit === other.commit && decides(one) && decides(other) && one.outcome !== other.outcome;

/** A bug that a dependency brought in shows as a borrowed result that the commit's own install overturns. */
const mayBorrow = (attempts: Attempt[]) =>
  !attempts.some((one) => one.rigour === "borrowed" && attempts.some((other) => contradict(one, other)));

/** The attempt that stands for each commit, in the order in which the commits were last tried. */
export function standing(attempts: Attempt[]): Attempt[] {
  const trusted = mayBorrow(attempts) ? attempts : attempts.filter(({ rigour }) => rigour !== "borrowed");
  return trusted.filter(
    (one, index) => !trusted.slice(index + 1).some(({ commit }) => commit === one.commit),
  );
}

/** A commit is only ever found bad when it is older than all that were found bad before. */
export function oldestBad(attempts: Attempt[]): string | undefined {
  return standing(attempts).findLast(({ outcome }) => outcome === "bad")?.commit;
}

export async function decide(
  request: Pick<BisectRequest, "bad" | "good">,
  attempts: Attempt[],
  history: History,
): Promise<Probe | Conclusion> {
  const [reference] = attempts;
  if (!reference) return { commit: request.bad, rigour: "own" };
  if (reference.outcome !== "bad")
    return { kind: reference.outcome === "good" ? "bad-passes" : "bad-untestable" };
  const exact = attempts.filter(({ rigour }) => rigour !== "borrowed");
  if (exact.some((one) => exact.some((other) => contradict(one, other)))) return { kind: "unsteady" };

  const known = new Map(standing(attempts).map((attempt) => [attempt.commit, attempt]));
  const rigour = mayBorrow(attempts) ? "borrowed" : "own";
  const doubtful = [...known.values()].find((one) => one.rigour === "borrowed" && !decides(one));
  if (doubtful) return { commit: doubtful.commit, rigour: "own" };

  /** Nothing is concluded from borrowed dependencies, nor from a single run. */
  const confirm = (commits: string[], conclusion: Conclusion): Probe | Conclusion => {
    const commit = commits.find((one) => known.get(one)?.rigour !== "repeat");
    return commit ? { commit, rigour: "repeat" } : conclusion;
  };

  const bad = oldestBad(attempts) ?? request.bad;
  const goods = [...known.values()].filter(({ outcome }) => outcome === "good").map(({ commit }) => commit);
  if (goods.length === 0) {
    const ancestors = await history.ancestors();
    const commit = ancestors.find((one) => !known.has(one));
    if (commit) return { commit, rigour };
    const oldest = ancestors.at(-1) ?? request.bad;
    const kinds = request.good
      ? (["good-fails", "good-untestable"] as const)
      : (["always-there", "no-good"] as const);
    return confirm([bad], { kind: kinds[oldest === bad ? 0 : 1], about: oldest });
  }

  const candidates = await history.between(goods, bad);
  const untried = candidates.filter((commit) => !known.has(commit));
  const skips = candidates.length - untried.length - 1;
  if (candidates.length === 0) return { kind: "unsteady" };
  if (untried.length > 0 && skips < mostSkips) {
    // Broken commits come in runs, so after a skip the next best is a poor choice.
    const away = untried[0] === candidates[0] ? 0 : ((skips * 0.618) % 1) ** 2;
    return { commit: untried[Math.floor(away * untried.length)] ?? bad, rigour };
  }
  if (candidates.length > 1) return confirm([bad, ...goods.slice(-1)], { kind: "range", candidates });

  const parents = await history.parents(bad);
  const outcomes = parents.map((parent) => known.get(parent)?.outcome);
  const holds = outcomes.includes("good") && !outcomes.includes("bad");
  return confirm([bad, ...parents], { kind: holds ? "found" : "unsteady" });
}
