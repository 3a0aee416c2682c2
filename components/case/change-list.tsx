import type { ReactNode } from "react";
import { Verdict } from "#components/badges.tsx";
import { Labelled } from "#components/panel.tsx";
import { Since } from "#components/since.tsx";
import type { Changes } from "#lib/views/changes.ts";
import { counted } from "#lib/views/figures.ts";
import type { PatchKind } from "#lib/views/patch.ts";

type Props = { changes: Changes; kind: PatchKind; shownId: number };

export function ChangeList({ changes: { candidates, checkpoints }, kind: shownKind, shownId }: Props) {
  const link = (kind: PatchKind, { id, at }: { id: number; at: Date }, detail: ReactNode) => (
    <a
      key={id}
      href={`?${kind}=${id}`}
      aria-current={kind === shownKind && id === shownId}
      className="flex items-baseline gap-2 rounded-md px-2 py-1 text-quiet text-xs hover:bg-wash aria-[current=true]:bg-ink/7"
    >
      <span className="whitespace-nowrap text-ink text-sm first-letter:uppercase">{`${kind} ${id}`}</span>
      <span className="mr-auto">{detail}</span>
      <Since at={at} />
    </a>
  );
  return (
    <nav
      aria-label="Candidates and checkpoints"
      className="flex max-h-64 flex-col gap-3 overflow-y-auto p-0.5 lg:max-h-[80vh]"
    >
      {candidates.length > 0 && (
        <Labelled label="Candidates">
          {candidates.map((each) =>
            link("candidate", each, each.verdict && <Verdict verdict={each.verdict} />),
          )}
        </Labelled>
      )}
      {checkpoints.length > 0 && (
        <Labelled label="Checkpoints">
          {checkpoints.map((each) => link("checkpoint", each, counted(each.bytes, "byte")))}
        </Labelled>
      )}
    </nav>
  );
}
