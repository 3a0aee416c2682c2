"use client";

import { useRouter } from "next/navigation";
import { useEffect, useState, useTransition } from "react";
import { type Answer, callOps } from "./call-ops.ts";
import { tones } from "./tones.ts";

/**
 * The loading state of every page, and the outcome of every action. Pages arrive whole, so that they work without
 * scripts and keep their status codes. With scripts, a form is sent in place and the page keeps its scroll and focus.
 */
export function Activity() {
  const router = useRouter();
  const [isLeaving, setLeaving] = useState(false);
  const [isActing, startActing] = useTransition();
  const [answer, setAnswer] = useState<Answer>();

  useEffect(() => {
    function onSubmit(event: SubmitEvent) {
      const form = event.target as HTMLFormElement;
      const { pathname } = new URL(form.action);
      if (event.defaultPrevented) return;
      if (!pathname.startsWith("/api/ops/")) return setLeaving(true);
      event.preventDefault();
      if (form.ariaBusy) return;
      form.ariaBusy = "true";
      setAnswer(undefined);
      startActing(async () => {
        const result = await send(pathname, new FormData(form, event.submitter));
        if (!result.error) form.reset();
        form.ariaBusy = null;
        setAnswer(result);
        // A refresh that fails would load the page anew, and lose what was typed.
        if (!result.isUnanswered) startActing(() => router.refresh());
      });
    }
    function onClick({ target, metaKey, ctrlKey, shiftKey, altKey }: MouseEvent) {
      const link = (target as Element).closest<HTMLAnchorElement>("a[href]:not([download], [href^='#'])");
      if (link && !(metaKey || ctrlKey || shiftKey || altKey)) setLeaving(true);
    }
    const listening = new AbortController();
    document.addEventListener("submit", onSubmit, listening);
    document.addEventListener("click", onClick, listening);
    for (const name of ["pageshow", "hashchange"]) addEventListener(name, () => setLeaving(false), listening);
    return () => listening.abort();
  }, [router]);

  useEffect(() => {
    const timer = answer?.error ? undefined : setTimeout(() => setAnswer(undefined), 5000);
    return () => clearTimeout(timer);
  }, [answer]);

  return (
    <>
      {(isLeaving || isActing) && <div role="progressbar" aria-label="Loading" className="loading-bar" />}
      <div
        aria-live="polite"
        className="pointer-events-none fixed inset-x-4 bottom-4 z-10 flex justify-center"
      >
        {answer && (
          <p
            className={`wrap-anywhere pointer-events-auto flex max-w-xl items-start gap-4 rounded-lg border px-3 py-2 shadow-lg ${answer.error ? tones.warn : "bg-ink text-page"}`}
          >
            {answer.error ?? answer.message}
            <button type="button" aria-label="Dismiss" onClick={() => setAnswer(undefined)}>
              ✕
            </button>
          </p>
        )}
      </div>
    </>
  );
}

/** An action that runs out of time answers with `next`, which is the `after` to go on from. */
async function send(path: string, fields: FormData): Promise<Answer> {
  const answer = await callOps<{ next?: number | null }>(path, fields);
  if (!answer.next) return answer;
  fields.set("after", String(answer.next));
  return send(path, fields);
}
