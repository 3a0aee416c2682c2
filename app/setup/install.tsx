import { Notice } from "#components/notice.tsx";
import { StepForm } from "#components/setup/step-form.tsx";
import { Output } from "#components/text.tsx";
import { messageOf } from "#lib/config/log.ts";
import { readInstallState } from "#lib/setup/installations.ts";
import { variablesToSet } from "#lib/setup/keep.ts";
import type { Session } from "#lib/setup/session.ts";
import { formatVariables } from "#lib/setup/variables-file.ts";
import { finish } from "./actions.ts";

export async function Install({ session }: { session: Session }) {
  const toSet = await variablesToSet(session);
  if (toSet) {
    return (
      <>
        <p>
          Vercel gives Docket no disk, so set these first. Paste them into the project's Settings →
          Environment Variables as sensitive, for Production only. Then deploy again, and reload this page.
        </p>
        <div className="select-all">
          <Output>{formatVariables(toSet)}</Output>
        </div>
      </>
    );
  }

  const state = await readInstallState(session.docket).catch(messageOf);
  if (typeof state === "string")
    return <Notice tone="bad" title={`GitHub did not answer as the App: ${state}. Reload to try again.`} />;
  const isInstalled = state.accounts.length > 0;
  return (
    <StepForm action={finish}>
      <p>
        {isInstalled
          ? `Installed for ${state.accounts.join(", ")}. Open an issue there, and it appears in the console.`
          : "Choose the repositories that Docket works on. GitHub then sends you back here."}
      </p>
      <div className="flex flex-wrap gap-2">
        {!isInstalled && (
          <a href={state.url} className="button button-primary">
            Install on GitHub
          </a>
        )}
        <button type="submit" className={isInstalled ? "button button-primary" : "button"}>
          {isInstalled ? "Finish" : "Finish without installing"}
        </button>
      </div>
      <p className="text-quiet text-xs">
        Finishing closes this page for good. <code>docket doctor</code> checks everything at any time.
      </p>
    </StepForm>
  );
}
