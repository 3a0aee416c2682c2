import { ActionButton, casePath } from "#components/action-form.tsx";
import { Labelled, Panel } from "#components/panel.tsx";
import { Since } from "#components/since.tsx";
import { Output, visible } from "#components/text.tsx";
import { counted, timeUntil } from "#lib/views/figures.ts";
import type { Operations } from "#lib/views/operations.ts";
import { operationsPath } from "./deliveries.tsx";

function CaseLink({ caseId, repo, number }: { caseId: number; repo: string | null; number: number }) {
  return <a className="link wrap-anywhere" href={casePath(caseId)}>{`${repo}#${number}`}</a>;
}

export function FailedJobs({ failedJobs, failedWrites }: Operations) {
  return (
    <Panel title="Failed jobs">
      {failedJobs.length + failedWrites.length === 0 && <p className="text-quiet">Nothing is failing.</p>}
      {failedJobs.map((job) => (
        <div key={job.caseId} className="compact flex flex-col gap-1">
          <div className="flex flex-wrap items-center gap-x-3">
            <CaseLink {...job} />
            <span className="mr-auto text-quiet">
              {`${counted(job.failures, "failure")}, next try in ${timeUntil(job.dueAt ?? new Date())}`}
            </span>
            <ActionButton to={`operations/jobs/${job.caseId}/retry`} back={operationsPath}>
              Retry now
            </ActionButton>
          </div>
          <Output>{job.error ?? ""}</Output>
        </div>
      ))}
      {failedWrites.length > 0 && (
        <Labelled label="Writes that were given up in the last 7 days">
          {failedWrites.map((write) => (
            <p key={write.id} className="wrap-anywhere">
              <CaseLink {...write} /> {visible(write.error ?? "")}{" "}
              <span className="text-quiet text-xs">
                <Since at={write.at} />
              </span>
            </p>
          ))}
        </Labelled>
      )}
    </Panel>
  );
}

export function LiveSandboxes({ live, error }: Operations["sandboxes"]) {
  return (
    <Panel title="Live sandboxes" aside={!error && live.length}>
      {error && <p className="wrap-anywhere text-bad">{`They cannot be listed: ${visible(error)}`}</p>}
      {!error && live.length === 0 && <p className="text-quiet">None is running.</p>}
      {live.map(({ name, of }) => (
        <p key={name} className="flex flex-wrap items-baseline justify-between gap-x-3">
          <code className="wrap-anywhere text-xs">{name}</code>
          {of ? <CaseLink {...of} /> : <span className="text-quiet">of no case</span>}
        </p>
      ))}
    </Panel>
  );
}
