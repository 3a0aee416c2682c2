import { Fragment } from "react";
import { visible } from "#components/text.tsx";
import type { ProofRun } from "#lib/proof/types.ts";

const rowWords: Partial<Record<ProofRun["row"], string>> = {
  control: "Base, as it is",
  before: "Base, with the new tests",
  after: "Change, the new tests",
  suite: "Change, the suite",
  "old-tests": "Change, with the base's tests",
};

/** The red-to-green table. */
export function ProofRuns({ runs }: { runs: ProofRun[] }) {
  return (
    <table className="figures">
      <thead>
        <tr>
          <th scope="col">Run</th>
          <th scope="col">Passed</th>
          <th scope="col">Failed</th>
          <th scope="col">Skipped</th>
          <th scope="col" className="max-sm:hidden">
            Time
          </th>
        </tr>
      </thead>
      <tbody>
        {[...withoutRepeats(runs).entries()].map(([place, run]) => (
          <Fragment key={place}>
            <tr>
              <th scope="row" className="w-full">
                <span className="flex gap-1">
                  <Outcome run={run} />
                  {`${rowWords[run.row] ?? run.row}${run.times > 1 ? ` ×${run.times}` : ""}`}
                </span>
              </th>
              <td>{run.passed}</td>
              <td className={run.failed ? "font-semibold text-bad" : "text-quiet"}>{run.failed}</td>
              <td className="text-quiet">{run.skipped}</td>
              <td className="whitespace-nowrap text-quiet max-sm:hidden">{`${(run.ms / 1000).toFixed(1)} s`}</td>
            </tr>
            <tr className="continues" hidden={!run.command}>
              <td colSpan={4} className="pt-0">
                <code
                  title={visible(run.command)}
                  className="wrap-anywhere -mt-1 line-clamp-3 pl-5 text-quiet text-xs"
                >
                  {visible(run.command)}
                </code>
              </td>
            </tr>
          </Fragment>
        ))}
      </tbody>
    </table>
  );
}

/** A run that was repeated with the same counts is one row. One that differed keeps its own. */
function withoutRepeats(runs: ProofRun[]) {
  const alike = Map.groupBy(runs, (run) => JSON.stringify({ ...run, ms: 0 })).values();
  return [...alike].flatMap((same) => same.slice(0, 1).map((run) => ({ ...run, times: same.length })));
}

function Outcome({ run: { passed, failed } }: { run: ProofRun }) {
  const [sign, words, colour] = failed
    ? ["✕", "Red", "text-bad"]
    : passed
      ? ["✓", "Green", "text-good"]
      : ["–", "No tests ran", "text-quiet"];
  return (
    <span role="img" aria-label={words} className={`w-4 shrink-0 font-semibold ${colour}`}>
      {sign}
    </span>
  );
}
