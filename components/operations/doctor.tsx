"use client";

import { useState, useTransition } from "react";
import { type Answer, callOps } from "#components/call-ops.ts";
import { Notice } from "#components/notice.tsx";
import { Panel } from "#components/panel.tsx";
import type { Check } from "#lib/setup/check.ts";

const colours = { ok: "text-good", info: "text-quiet", warn: "text-warn", fail: "text-bad" };

export function Doctor() {
  const [{ checks, error }, setAnswer] = useState<Answer<{ checks: Check[] }>>({});
  const [isRunning, startRunning] = useTransition();
  const run = () =>
    startRunning(async () => setAnswer(await callOps<{ checks: Check[] }>("/api/ops/doctor")));
  return (
    <Panel
      title="Health"
      aside={
        <button type="button" className="button" disabled={isRunning} onClick={run}>
          {isRunning ? "Checking…" : "Run the checks"}
        </button>
      }
    >
      {error && <Notice tone="bad" title={error} />}
      {checks ? (
        <ul className="flex flex-col gap-1.5">
          {checks.map(({ name, status, hint }) => (
            <li key={name} className="flex gap-2">
              <span className={`w-9 shrink-0 font-medium ${colours[status]}`}>{status}</span>
              <p className="wrap-anywhere">
                {name} <span className="text-quiet">{hint}</span>
              </p>
            </li>
          ))}
        </ul>
      ) : (
        <p className="text-quiet">The checks start a sandbox and make one small paid call to each model.</p>
      )}
    </Panel>
  );
}
