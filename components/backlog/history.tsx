import { Badge } from "#components/badges.tsx";
import { Panel } from "#components/panel.tsx";
import { visible } from "#components/text.tsx";
import { leastExamples } from "#lib/triage/lesson.ts";
import type { Backlog } from "#lib/views/backlog.ts";
import { counted } from "#lib/views/figures.ts";

export function History({ history }: Pick<Backlog, "history">) {
  const { issues, isImported, examples, labelKinds, error } = history;
  const meanings = Map.groupBy(Object.entries(labelKinds), ([, kind]) => kind);
  return (
    <Panel title="History" aside={`${counted(issues, "issue")}${isImported ? "" : " so far"}`}>
      {error && <p className="wrap-anywhere text-warn">It is not up to date. {visible(error)}</p>}
      <p>
        {examples >= leastExamples
          ? `Kinds are learned from ${counted(examples, "issue")} that people labelled.`
          : `To guess kinds, Docket needs ${leastExamples} issues that people labelled with at least two kinds. It has ${examples}.`}
      </p>
      <dl className="grid grid-cols-[auto_1fr] gap-x-3 gap-y-1.5 empty:hidden">
        {[...meanings].map(([kind, labels]) => (
          <div key={kind} className="contents">
            <dt className="text-quiet">{kind}</dt>
            <dd className="flex flex-wrap gap-1">
              {labels.map(([label]) => (
                <Badge key={label}>{visible(label)}</Badge>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Panel>
  );
}
