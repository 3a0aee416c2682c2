import type { ReactNode } from "react";
import { Badge } from "#components/badges.tsx";
import type { Step } from "#lib/setup/session.ts";

const steps: [Step, string][] = [
  ["app", "Create the GitHub App"],
  ["model", "Choose a model"],
  ["start", "Start with a dry run?"],
  ["install", "Install the App"],
];

/** `results` says what came of the steps that are done. */
type Props = { current: Step; results: Partial<Record<Step, string>>; children: ReactNode };

export function Steps({ current, results, children }: Props) {
  const at = steps.findIndex(([step]) => step === current);
  return (
    <ol className="divide-y rounded-lg border">
      {steps.map(([step, title], index) => (
        <li key={step} aria-current={index === at ? "step" : undefined} className="flex flex-col gap-3 p-4">
          <div className="flex items-center justify-between gap-3">
            <h2 className={index === at ? "font-semibold" : "text-quiet"}>
              {index + 1}. {title}
            </h2>
            {index < at && <Badge tone="good">done</Badge>}
          </div>
          {index < at && results[step] && (
            <p className="wrap-anywhere -mt-2 text-quiet text-xs">{results[step]}</p>
          )}
          {index === at && children}
        </li>
      ))}
    </ol>
  );
}
