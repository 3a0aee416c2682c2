import { casePath } from "#components/action-form.tsx";
import { Badge } from "#components/badges.tsx";
import { Labelled, Panel } from "#components/panel.tsx";
import { Prose, visible } from "#components/text.tsx";
import type { CaseView } from "#lib/views/case.ts";
import { counted } from "#lib/views/figures.ts";
import type { DiffLine, FileDiff, PatchKind } from "#lib/views/patch.ts";

export function Change({ view: { id: caseId, candidate, changes } }: { view: CaseView }) {
  if (!candidate && changes.checkpoints.length === 0) return null;
  const { summary, change, unproven } = candidate ?? {};
  const notes = [change?.title, summary, change?.fix, unproven && `No test can show it: ${unproven}`];
  return (
    <Panel
      title="Change"
      aside={
        candidate && (
          <>
            {`Candidate ${candidate.id}`}
            <PatchLink caseId={caseId} id={candidate.id} />
          </>
        )
      }
    >
      {notes.some(Boolean) && (
        <Labelled label="The author's notes, which are a model's and not checked">
          <Prose>{notes.filter(Boolean).join("\n")}</Prose>
        </Labelled>
      )}
      {candidate ? <Diff files={candidate.diff} /> : <p className="text-quiet">There is no candidate yet.</p>}
      <a className="link self-start" href={`${casePath(caseId)}/changes`}>
        {`All changes: ${counted(changes.candidates.length, "candidate")}, ${counted(changes.checkpoints.length, "checkpoint")}`}
      </a>
    </Panel>
  );
}

export function PatchLink({ caseId, id, kind }: { caseId: number; id: number; kind?: PatchKind }) {
  return (
    <a
      className="link"
      href={`/api/ops/cases/${caseId}/${kind === "checkpoint" ? "checkpoints" : "patches"}/${id}`}
      download
    >
      Download the patch
    </a>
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
          <Badge key={note}>{visible(note)}</Badge>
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
