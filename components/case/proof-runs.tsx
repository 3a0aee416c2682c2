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
        {[...runs.entries()].map(([place, run]) => (
          <tr key={place}>
            <th scope="row" className="w-full max-w-0">
              <Outcome run={run} /> {rowWords[run.row] ?? run.row}
              <code title={visible(run.command)} className="block truncate pl-5 text-quiet text-xs">
                {visible(run.command)}
              </code>
            </th>
            <td>{run.passed}</td>
            <td className={run.failed ? "font-semibold text-bad" : "text-quiet"}>{run.failed}</td>
            <td className="text-quiet">{run.skipped}</td>
            <td className="whitespace-nowrap text-quiet max-sm:hidden">{`${(run.ms / 1000).toFixed(1)} s`}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Outcome({ run: { passed, failed } }: { run: ProofRun }) {
  const [sign, words, colour] = failed
    ? ["✕", "Red", "text-bad"]
    : passed
      ? ["✓", "Green", "text-good"]
      : ["–", "No tests ran", "text-quiet"];
  return (
    <span role="img" aria-label={words} className={`inline-block w-4 font-semibold ${colour}`}>
      {sign}
    </span>
  );
}
