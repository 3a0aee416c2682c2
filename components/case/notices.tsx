import { casePath } from "#components/action-form.tsx";
import { Notice } from "#components/notice.tsx";
import { Paused } from "#components/paused.tsx";
import { Output, Prose } from "#components/text.tsx";
import type { CaseView } from "#lib/views/case.ts";
import type { Decision } from "#lib/views/decision.ts";
import { HeldWrite } from "./holds.tsx";

/** What stands in the case's way. */
export function Notices({ view }: { view: CaseView }) {
  const { id, decision, declined, lastError, pausedBy } = view;
  return (
    <>
      {pausedBy && <Paused id={view.repositoryId} repo={view.repo} by={pausedBy} />}
      {decision.confidential && (
        <Notice
          tone="bad"
          title="This may be a vulnerability. Docket posts and lists nothing about it until a maintainer publishes a fix."
        />
      )}
      {view.holds.map((hold) => (
        <Notice key={hold.id} tone={hold.screening.verdict === "threat" ? "bad" : "warn"} title={hold.words}>
          <div className="flex flex-col gap-3 rounded-md bg-page p-3 text-ink">
            <HeldWrite caseId={id} hold={hold} back={casePath(id)} />
          </div>
        </Notice>
      ))}
      {decision.waitsFor && decision.waitsFor !== view.holds[0]?.words && (
        <Notice tone="warn" title={decision.waitsFor}>
          <StoppedBecause decision={decision} />
        </Notice>
      )}
      {declined && (
        <Notice tone="plain" title="The author declined.">
          <Prose>{declined}</Prose>
        </Notice>
      )}
      {lastError && lastError !== decision.handOff?.detail && (
        <Notice tone="bad" title="The last error">
          <Output>{lastError}</Output>
        </Notice>
      )}
    </>
  );
}

export function StoppedBecause({ decision: { handOff, question } }: { decision: Decision }) {
  const Detail = handOff?.cause === "author" ? Prose : Output;
  return (
    <>
      {handOff?.detail && <Detail>{handOff.detail}</Detail>}
      {question && <Prose>{question}</Prose>}
    </>
  );
}
