import { type SearchProps, scopeOf } from "#app/console/scope.tsx";
import { Bar, Bars } from "#components/charts.tsx";
import { Empty } from "#components/empty.tsx";
import { Filters, PeriodField } from "#components/filters.tsx";
import { PageHeading } from "#components/page-heading.tsx";
import { Panel } from "#components/panel.tsx";
import { Table } from "#components/table.tsx";
import { amount, duration, percent, shareOf } from "#lib/views/figures.ts";
import { type Outcomes, readOutcomes } from "#lib/views/outcomes.ts";
import { periodQuery } from "#lib/views/query.ts";

export const metadata = { title: "Outcomes" };

const capital = (word: string) => word.replace(/^./, (first) => first.toUpperCase());

export default async function OutcomesPage(props: SearchProps) {
  const { db, query, repositories, filters, warnings } = await scopeOf(
    "/console/outcomes",
    periodQuery,
    props,
  );
  const outcomes = await readOutcomes(db, repositories, query);
  return (
    <>
      <PageHeading title="Outcomes">
        <Filters {...filters}>
          <PeriodField days={query.days} />
        </Filters>
      </PageHeading>
      {warnings}
      {outcomes.byStatus.length === 0 ? (
        <Empty title="No reports in this period">Choose a longer period, or another repository.</Empty>
      ) : (
        <Funnel {...outcomes} />
      )}
    </>
  );
}

function Funnel({ stages, byRepository, byStatus }: Outcomes) {
  const reported = stages[0]?.cases ?? 0;
  return (
    <>
      <Panel title="From report to merge" aside="The issues that were reported in this period">
        <Table
          rows={stages}
          columns={[
            { name: "Stage", cell: ({ name }) => capital(name) },
            {
              name: "Chart",
              isUnnamed: true,
              className: "w-3/5 align-middle! max-sm:w-1/5",
              cell: ({ cases }) => <Bar share={cases / reported} />,
            },
            { name: "Cases", cell: ({ cases }) => amount(cases) },
            { name: "Share", cell: ({ cases }) => percent(shareOf(cases, reported)) },
            {
              name: "Median time",
              cell: ({ name, medianSeconds }) => name !== "reported" && duration(medianSeconds),
            },
          ]}
        />
      </Panel>
      <div className="grid grid-cols-1 items-start gap-5 xl:grid-cols-[2fr_1fr]">
        <Panel title="By repository" aside="Cases, with the median time from the report">
          <Table
            rows={byRepository}
            columns={[
              { name: "Repository", cell: ({ repo }) => repo },
              ...stages.map(({ name }) => ({
                name: capital(name),
                cell: (row: Outcomes["byRepository"][number]) => (
                  <>
                    {amount(row[name].cases)}
                    {name !== "reported" && (
                      <span className="block text-quiet text-xs">{duration(row[name].medianSeconds)}</span>
                    )}
                  </>
                ),
              })),
            ]}
          />
        </Panel>
        <Panel title="Where they stand">
          <Bars
            rows={byStatus.map(({ words, cases }) => ({ name: words, value: cases, words: amount(cases) }))}
          />
        </Panel>
      </div>
    </>
  );
}
