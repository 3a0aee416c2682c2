import { ActionForm } from "#components/action-form.tsx";
import { Panel, Wide } from "#components/panel.tsx";
import type { CaseView } from "#lib/views/case.ts";
import type { Costs } from "#lib/views/costs.ts";

const tokenClasses = [
  ["inputTokens", "Input"],
  ["cacheReadTokens", "Cache read"],
  ["cacheWriteTokens", "Cache write"],
  ["outputTokens", "Output"],
  ["reasoningTokens", "Reasoning"],
] as const;

function dollars({ usd, estimated }: { usd: number; estimated?: boolean }) {
  return `${estimated ? "≈ " : ""}$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}

export function CostTable({ view }: { view: CaseView }) {
  const { costs, budgetUsd, decision, status } = view;
  return (
    <Panel title="Cost" aside={`${dollars(costs)} of ${dollars({ usd: budgetUsd })}`}>
      {costs.lines.length === 0 ? (
        <p className="text-quiet">Nothing has been spent.</p>
      ) : (
        <Lines costs={costs} />
      )}
      {costs.estimated && (
        <p className="text-quiet text-xs">
          ≈ marks an estimate: the model's price is not known, or a call has not reported its usage.
        </p>
      )}
      {decision.actions.includes("budget") && status !== "budget-spent" && <BudgetForm view={view} />}
    </Panel>
  );
}

function Lines({ costs }: { costs: Costs }) {
  return (
    <Wide>
      <table className="figures whitespace-nowrap">
        <thead>
          <tr>
            {["Purpose", "Calls", ...tokenClasses.map(([, words]) => words), "Cost"].map((words) => (
              <th key={words} scope="col">
                {words}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {costs.lines.map((line) => (
            <tr key={`${line.purpose} ${line.model}`}>
              <th scope="row">
                {line.purpose} <span className="block text-quiet text-xs">{line.model}</span>
              </th>
              <td>{line.purpose === "sandbox" ? `${line.calls} min` : line.calls}</td>
              {tokenClasses.map(([name]) => (
                <td key={name}>{line.model && line[name].toLocaleString("en")}</td>
              ))}
              <td>{dollars(line)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Wide>
  );
}

export function BudgetForm({ view: { id, decision }, isPrimary }: { view: CaseView; isPrimary?: boolean }) {
  return (
    <ActionForm caseId={id} action="budget" shown={{ raisedUsd: decision.raisedUsd }} className="flex gap-2">
      <label className="flex items-center gap-1.5">
        <span className="text-quiet">Add $</span>
        <input
          type="number"
          name="usd"
          required
          min={0.01}
          max={10_000}
          step={0.01}
          defaultValue={5}
          className="field w-20"
        />
      </label>
      <button type="submit" className={isPrimary ? "button button-primary" : "button"}>
        Raise budget
      </button>
    </ActionForm>
  );
}
