"use client";

import { useRouter } from "next/navigation";
import { useState, useTransition } from "react";
import { type Answer, callOps } from "./call-ops.ts";
import { Notice } from "./notice.tsx";

type Made = { token: { name: string; secret: string } };

const action = "/api/ops/tokens";

/** The secret is in the answer only, and never in an address or a page from the server. */
export function NewToken() {
  const router = useRouter();
  const [{ token, error }, setAnswer] = useState<Answer<Made>>({});
  const [isMaking, startMaking] = useTransition();
  const [copied, setCopied] = useState<string>();

  return (
    <>
      <form
        method="post"
        action={action}
        className="flex flex-wrap items-end gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          const form = event.currentTarget;
          startMaking(async () => {
            const answer = await callOps<Made>(action, new FormData(form));
            setAnswer(answer);
            if (answer.error) return;
            form.reset();
            router.refresh();
          });
        }}
      >
        <label className="flex flex-1 basis-40 flex-col gap-1 sm:max-w-72">
          <span className="text-quiet text-xs">Name</span>
          <input name="name" required maxLength={60} placeholder="My laptop" className="field" />
        </label>
        <label className="flex flex-col gap-1">
          <span className="text-quiet text-xs">Expires in</span>
          <select name="days" defaultValue={90} className="field">
            {[7, 30, 90, 365].map((days) => (
              <option key={days} value={days}>{`${days} days`}</option>
            ))}
          </select>
        </label>
        <button type="submit" disabled={isMaking} className="button button-primary">
          Make a token
        </button>
      </form>
      {error && <Notice tone="bad" title={error} />}
      {token && (
        <Notice tone="good" title="Copy the token now. Docket keeps only its hash.">
          <div className="flex flex-wrap items-center gap-2 text-ink">
            <code className="wrap-anywhere select-all rounded-md border bg-page px-2.5 py-1.5 text-xs">
              {token.secret}
            </code>
            {navigator.clipboard && (
              <button
                type="button"
                className="button"
                onClick={() =>
                  navigator.clipboard.writeText(token.secret).then(() => setCopied(token.secret))
                }
              >
                {copied === token.secret ? "Copied" : "Copy"}
              </button>
            )}
          </div>
        </Notice>
      )}
    </>
  );
}
