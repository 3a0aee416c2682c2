import type { ReactNode } from "react";
import { casePath } from "#components/action-form.tsx";
import { Fold, Labelled, Panel } from "#components/panel.tsx";
import { Output, Prose, Untrusted, visible } from "#components/text.tsx";
import type { Called, Said, TranscriptPage } from "#lib/views/transcript.ts";

type Props = { caseId: number; page: TranscriptPage; isLatest: boolean; children: ReactNode };

export function Transcript({ caseId, page: { turns, earlier }, isLatest, children }: Props) {
  return (
    <Panel title="Transcript">
      {earlier && (
        <a className="link" href={`${casePath(caseId)}?before=${earlier}#transcript`}>
          Earlier messages
        </a>
      )}
      {turns.length === 0 ? (
        <p className="text-quiet">The author has not started.</p>
      ) : (
        <ol>
          {turns.map((turn) =>
            turn.kind === "said" ? <Message key={turn.id} said={turn} /> : <Call key={turn.id} call={turn} />,
          )}
        </ol>
      )}
      {!isLatest && (
        <a className="link" href={`${casePath(caseId)}#transcript`}>
          Latest messages
        </a>
      )}
      {children}
    </Panel>
  );
}

const foldedFrom = 1200;

function Message({ said: { from, role, passages } }: { said: Said }) {
  const text = passages.map((passage) => passage.text).join(" ");
  const body = [...passages.entries()].map(([place, { text, untrusted }]) =>
    untrusted ? <Untrusted key={place}>{text}</Untrusted> : <Prose key={place}>{text}</Prose>,
  );
  return (
    <li className="flex flex-col gap-1 py-2 first:pt-0 last:pb-0">
      <p className="text-quiet text-xs">
        <span className="font-semibold text-ink">{visible(from)}</span> {role !== from && role}
      </p>
      {text.length < foldedFrom ? (
        body
      ) : (
        <Fold summary={<span className="truncate text-quiet">{visible(text.slice(0, 200))}</span>}>
          {body}
        </Fold>
      )}
    </li>
  );
}

function Call({ call: { tool, input, result } }: { call: Called }) {
  const gist = input.find(({ value }) => !/^[[{]\n/.test(value))?.value.slice(0, 200) ?? "";
  const summary = (
    <>
      <code className="max-w-40 shrink-0 truncate font-semibold text-xs">{visible(tool)}</code>
      <code className="truncate text-quiet text-xs">{visible(gist)}</code>
      {result === null && <span className="ml-auto shrink-0 text-quiet text-xs">no result yet</span>}
    </>
  );
  return (
    <li>
      <Fold summary={summary}>
        {input.map(({ name, value }) => (
          <Labelled key={name} label={visible(name)}>
            <Output>{value}</Output>
          </Labelled>
        ))}
        {result !== null && (
          <Labelled label={<span className="text-warn">Result, untrusted text</span>}>
            <Output>{result}</Output>
          </Labelled>
        )}
      </Fold>
    </li>
  );
}
