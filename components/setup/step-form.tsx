"use client";

import { type ReactNode, startTransition, useActionState } from "react";
import { tones } from "#components/tones.ts";

/** The action gives its problem, or redirects. What was typed stays, which React's own submit would clear. */
export function StepForm({
  action,
  children,
}: {
  action(form: FormData): Promise<string>;
  children: ReactNode;
}) {
  const [problem, submit, isPending] = useActionState((_: string, form: FormData) => action(form), "");
  return (
    <form
      action={submit}
      onSubmit={(event) => {
        event.preventDefault();
        const form = new FormData(event.currentTarget, event.nativeEvent.submitter);
        startTransition(() => submit(form));
      }}
    >
      <fieldset disabled={isPending} className="flex min-w-0 flex-col gap-3 disabled:opacity-60">
        {problem && (
          <p role="alert" className={`wrap-anywhere rounded-md border px-3 py-2 ${tones.bad}`}>
            {problem}
          </p>
        )}
        {children}
      </fieldset>
    </form>
  );
}
