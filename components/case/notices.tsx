import { Notice } from "#components/notice.tsx";
import { Output, Prose } from "#components/text.tsx";
import type { CaseView } from "#lib/views/case.ts";
import { HeldWrite } from "./holds.tsx";

/** What stands in the case's way. */
export function Notices({ view }: { view: CaseView }) {
  const { decision, handOff, question, declined, lastError } = view;
  const Detail = handOff?.cause === "author" ? Prose : Output;
  return (
    <>
      {decision.confidential && (
        <Notice
          tone="bad"
          title="This may be a vulnerability. Docket posts and lists nothing about it until a maintainer publishes a fix."
        />
      )}
      {view.holds.map((hold) => (
        <HeldWrite key={hold.id} caseId={view.id} hold={hold} />
      ))}
      {decision.waitsFor && decision.waitsFor !== view.holds[0]?.words && (
        <Notice tone="warn" title={decision.waitsFor}>
          {handOff?.detail && <Detail>{handOff.detail}</Detail>}
          {question && <Prose>{question}</Prose>}
        </Notice>
      )}
      {declined && (
        <Notice tone="plain" title="The author declined.">
          <Prose>{declined}</Prose>
        </Notice>
      )}
      {lastError && lastError !== handOff?.detail && (
        <Notice tone="bad" title="The last error">
          <Output>{lastError}</Output>
        </Notice>
      )}
    </>
  );
}
