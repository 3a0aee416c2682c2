import { type SearchProps, scopeOf } from "#app/console/scope.tsx";
import { Budgets } from "#components/budgets.tsx";
import { Bars, DayChart, Figures } from "#components/charts.tsx";
import { Empty } from "#components/empty.tsx";
import { Filters, PeriodField } from "#components/filters.tsx";
import { PageHeading } from "#components/page-heading.tsx";
import { Fold, Panel } from "#components/panel.tsx";
import { Table } from "#components/table.tsx";
import { amount, counted, dollars, percent } from "#lib/views/figures.ts";
import { addressOf, periodQuery } from "#lib/views/query.ts";
import { readSpending, type Spending } from "#lib/views/spending.ts";

export const metadata = { title: "Costs" };

export default async function Costs(props: SearchProps) {
  const { db, query, repositories, filters, warnings } = await scopeOf("/console/costs", periodQuery, props);
  const spending = await readSpending(db, repositories, query);
  return (
    <>
      <PageHeading title="Costs">
        <Filters {...filters}>
          <PeriodField days={query.days} />
        </Filters>
      </PageHeading>
      {warnings}
      {spending.byPurpose.length === 0 ? (
        <Empty title="Nothing was spent">
          Model calls and sandbox minutes of this period would appear here.
        </Empty>
      ) : (
        <Charts spending={spending} csv={addressOf("/api/ops/costs.csv", query)} />
      )}
      {spending.budgets.length > 0 && <Budgets budgets={spending.budgets} />}
    </>
  );
}

function Charts({ spending, csv }: { spending: Spending; csv: string }) {
  const { usd, estimated, calls, cacheShare, provenFixes, usdPerProvenFix, byDay } = spending;
  const parts = { repository: spending.byRepository, model: spending.byModel, purpose: spending.byPurpose };
  return (
    <>
      <Figures
        figures={[
          {
            name: "Spent",
            value: dollars(usd, estimated),
            note: estimated ? "Some prices or usage are estimated" : `In ${counted(byDay.length, "day")}`,
          },
          {
            name: "Proven fixes",
            value: amount(provenFixes),
            note: `From ${counted(calls, "model call")} in all`,
          },
          {
            name: "Cost per proven fix",
            value: usdPerProvenFix === null ? "–" : dollars(usdPerProvenFix, estimated),
            note: "Triage and failed attempts included",
          },
          { name: "Cache share", value: percent(cacheShare), note: "Of input tokens, read from a cache" },
        ]}
      />
      <Panel
        title="By day"
        aside={
          <a className="link" href={csv} download>
            Download as CSV
          </a>
        }
      >
        <DayChart days={byDay} />
        <Fold summary={<span className="text-quiet text-xs">As a table</span>}>
          <Table
            rows={byDay.filter(({ usd }) => usd > 0).reverse()}
            whenEmpty="Every call was free."
            columns={[
              { name: "Day", cell: ({ name }) => name },
              { name: "Spent", cell: ({ usd }) => dollars(usd) },
            ]}
          />
        </Fold>
      </Panel>
      <div className="grid grid-cols-1 gap-5 md:grid-cols-3">
        {Object.entries(parts).map(([part, rows]) => (
          <Panel key={part} title={`By ${part}`}>
            <Bars rows={rows.map(({ name, usd }) => ({ name, value: usd, words: dollars(usd) }))} />
          </Panel>
        ))}
      </div>
    </>
  );
}
