import { dollars } from "#lib/views/figures.ts";
import type { Budget } from "#lib/views/spending.ts";
import { Bar } from "./charts.tsx";
import { Panel } from "./panel.tsx";

export function Budgets({ budgets }: { budgets: Budget[] }) {
  return (
    <Panel title="Budgets" aside="Days and months are UTC's">
      {budgets.map(({ repo, today, month, perCase, perDay, perMonth }) => (
        <div
          key={repo}
          className="grid grid-cols-1 gap-x-6 gap-y-2 not-first:border-t not-first:pt-3 sm:grid-cols-3"
        >
          <p className="wrap-anywhere">
            {repo} <span className="block text-quiet text-xs">{`${dollars(perCase)} for a case`}</span>
          </p>
          <Meter name="Today" usd={today} limit={perDay} />
          <Meter name="This month" usd={month} limit={perMonth} />
        </div>
      ))}
    </Panel>
  );
}

function Meter({ name, usd, limit }: { name: string; usd: number; limit: number }) {
  const isOver = usd >= limit;
  return (
    <div className="flex flex-col gap-1">
      <p className="flex flex-wrap justify-between gap-x-2">
        <span className={isOver ? "text-bad" : "text-quiet"}>{isOver ? `${name}: spent` : name}</span>
        {`${dollars(usd)} of ${dollars(limit)}`}
      </p>
      <Bar share={isOver ? 1 : usd / limit} isOver={isOver} />
    </div>
  );
}
