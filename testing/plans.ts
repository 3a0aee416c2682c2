/** Plans of changes that exist only as text, and judgements of them over made-up results. */
import type { Judgement, Trial } from "#lib/proof/judging.ts";
import { makePlan, type Plan } from "#lib/proof/plan.ts";
import { identify, type Reported } from "#lib/proof/results.ts";
import type { ProofRequest } from "#lib/proof/types.ts";
import { judge } from "#lib/proof/verdict.ts";

type Files = Record<string, string | object>;

function tree(files: Files) {
  const entries = Object.entries(files).map(([path, content]) => {
    const text = typeof content === "string" ? content : JSON.stringify(content);
    const imports = [...text.matchAll(/require\("(\.[^"]*)/g)].map(([, specifier = ""]) => specifier);
    return [path, { mode: "100644", hash: text, text, imports }] as const;
  });
  return { hash: "", files: new Map(entries) };
}

export function plan(base: Files, change: Files, project: ProofRequest["project"] = {}) {
  const request = {
    name: "p",
    base: "",
    head: { tree: "" },
    fillsCache: { base: true, head: true },
    project,
  };
  return makePlan({ base: tree(base), head: tree({ ...base, ...change }), baseTime: 0 }, request);
}

/** `results` gives what one suite reports in one row. */
export function judged(
  planned: Plan,
  results: (row: Trial["row"], suite: number, name: string) => Reported[],
  lacksIn: (row: Trial["row"]) => string[] = () => [],
): Judgement & { trials: Trial[] } {
  const trials: Trial[] = [];
  const rules = judge(planned);
  let asked = rules.next();
  while (!asked.done) {
    const needed = asked.value.filter(({ isForecast }) => !isForecast);
    trials.push(...needed);
    const runs = needed.map(({ name, row, targets }) => {
      const tests = targets.flatMap(({ suite }) => identify(suite, results(row, suite, name)));
      return { tests, command: "", ms: 0, logTail: "", lacks: lacksIn(row) };
    });
    asked = rules.next(runs);
  }
  return { ...asked.value, trials };
}
