import { Badge } from "#components/badges.tsx";
import { Labelled, Panel } from "#components/panel.tsx";
import { Prose, visible } from "#components/text.tsx";
import type { CandidateView } from "#lib/views/case.ts";
import type { DiffLine, FileDiff } from "#lib/views/patch.ts";

export function Change({ caseId, candidate }: { caseId: number; candidate: CandidateView }) {
  const { id, summary, change, unproven, diff } = candidate;
  const notes = [change?.title, summary, change?.fix, unproven && `No test can show it: ${unproven}`];
  return (
    <Panel
      title="Change"
      aside={
        <>
          {`Candidate ${id}`}
          <a className="link" href={`/api/ops/cases/${caseId}/patches/${id}`} download>
            Download the patch
          </a>
        </>
      }
    >
      {notes.some(Boolean) && (
        <Labelled label="The author's notes, which are a model's and not checked">
          <Prose>{notes.filter(Boolean).join("\n")}</Prose>
        </Labelled>
      )}
      <Diff files={diff} />
    </Panel>
  );
}

export function Diff({ files }: { files: FileDiff[] }) {
  return [...files.entries()].map(([place, file]) => <File key={place} file={file} />);
}

const lineColours: Record<DiffLine["kind"], string> = {
  hunk: "bg-wash text-quiet",
  add: "bg-good-wash",
  del: "bg-bad-wash",
  normal: "",
};

function File({ file }: { file: FileDiff }) {
  return (
    <div className="overflow-hidden rounded-md border text-xs">
      <div className="flex flex-wrap items-center gap-2 px-2.5 py-1.5">
        <h3 className="wrap-anywhere font-medium font-mono">{visible(file.path)}</h3>
        {file.notes.map((note) => (
          <Badge key={note}>{note}</Badge>
        ))}
        <span className="ml-auto text-good">{`+${file.additions}`}</span>
        <span className="text-bad">{`−${file.deletions}`}</span>
      </div>
      {file.lines.length > 0 && (
        <div className="border-t font-mono leading-5">
          {[...file.lines.entries()].map(([place, { kind, before, after, text }]) => (
            <div key={place} className={`flex ${lineColours[kind]}`}>
              <span className="w-9 shrink-0 select-none text-right text-quiet max-sm:hidden">{before}</span>
              <span className="w-9 shrink-0 select-none text-right text-quiet">{after}</span>
              <span className="wrap-anywhere whitespace-pre-wrap px-3">{visible(text)}</span>
            </div>
          ))}
        </div>
      )}
      {file.omitted > 0 && (
        <p className="border-t px-2.5 py-1.5 text-warn">{`${file.omitted} more lines are only in the patch.`}</p>
      )}
    </div>
  );
}
