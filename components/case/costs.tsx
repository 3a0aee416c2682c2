import { casePath } from "#components/action-form.tsx";
import { Panel, Wide } from "#components/panel.tsx";
import type { CaseView } from "#lib/views/case.ts";
import type { Costs } from "#lib/views/costs.ts";
import { amount, dollars } from "#lib/views/figures.ts";
import { BudgetForm } from "./actions.tsx";

const tokenClasses = [
  ["inputTokens", "Input"],
  ["cacheReadTokens", "Cache read"],
  ["cacheWriteTokens", "Cache write"],
  ["outputTokens", "Output"],
  ["reasoningTokens", "Reasoning"],
] as const;

export function CostTable({ view }: { view: CaseView }) {
  const { costs, budgetUsd, decision } = view;
  return (
    <Panel title="Cost" aside={`${dollars(costs.usd, costs.estimated)} of ${dollars(budgetUsd)}`}>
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
      {decision.actions.includes("budget") && !decision.isBudgetSpent && (
        <BudgetForm id={view.id} decision={decision} back={casePath(view.id)} />
      )}
    </Panel>
  );
}

function Lines({ costs }: { costs: Costs }) {
  return (
    <Wide>
      <table className="figures whitespace-nowrap">
        <thead>
          <tr>
            {["Purpose", "Cost", "Calls", ...tokenClasses.map(([, words]) => words)].map((words) => (
              <th key={words} scope="col" className="whitespace-normal">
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
              <td>{dollars(line.usd, line.estimated)}</td>
              <td>{line.purpose === "sandbox" ? `${line.calls} min` : line.calls}</td>
              {tokenClasses.map(([name]) => (
                <td key={name}>{line.model && amount(line[name])}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Wide>
  );
}
