import { headers } from "next/headers";
import { notFound } from "next/navigation";
import { getDocket } from "#app/docket.ts";
import { Notice } from "#components/notice.tsx";
import { AppForm } from "#components/setup/app-form.tsx";
import { Steps } from "#components/setup/steps.tsx";
import { publicOrigin } from "#lib/auth/origin.ts";
import type { Env } from "#lib/config/env.ts";
import { githubSite } from "#lib/config/github-site.ts";
import { isOpen, stateOf } from "#lib/setup/session.ts";
import { variablesFile } from "#lib/setup/variables-file.ts";
import type { Params } from "#lib/views/query.ts";
import { KeyForm, ModelForm, StartForm } from "./forms.tsx";
import { Install } from "./install.tsx";
import { currentSession } from "./session.ts";

export const metadata = { title: "Set up", robots: "noindex" };

export default async function Setup({ searchParams }: { searchParams: Promise<Params> }) {
  const { key, refused } = await searchParams;
  const docket = await getDocket();
  if (!(await isOpen(docket))) notFound();
  const { env } = docket;
  const session = await currentSession();
  const origin = publicOrigin(await headers());
  return (
    <div className="mx-auto mt-4 flex w-full max-w-xl flex-col gap-4">
      <h1 className="font-semibold text-lg">Set up Docket</h1>
      {refused !== undefined && session?.step === "app" && (
        <Notice
          tone="bad"
          title="GitHub's answer had expired, or was not meant for this browser. Delete any App that it made, and create one again."
        />
      )}
      {session ? (
        <Steps current={session.step} results={env.VERCEL ? {} : resultsOf(env)}>
          {session.step === "app" && (
            <AppForm site={githubSite(env.GITHUB_API_URL)} origin={origin} state={stateOf(session)} />
          )}
          {session.step === "model" && <ModelForm env={env} />}
          {session.step === "start" && <StartForm />}
          {session.step === "install" && <Install session={session} />}
        </Steps>
      ) : (
        <KeyForm env={env} given={typeof key === "string" ? key : ""} />
      )}
    </div>
  );
}

const resultsOf = (env: Env) => ({
  app: `Its secrets are in ${variablesFile(env)}, which only its owner can read.`,
  model: env.DOCKET_MODEL ?? "None for now. Set DOCKET_MODEL to add one.",
  start:
    env.variables.DOCKET_DRY_RUN === "true"
      ? "A dry run. To go live, set DOCKET_DRY_RUN to false in docket.env, and restart Docket."
      : "Live.",
});
