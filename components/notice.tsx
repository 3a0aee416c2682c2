import type { ReactNode } from "react";
import { type Tone, tones } from "./tones.ts";

export function Notice({ tone, title, children }: { tone: Tone; title: string; children?: ReactNode }) {
  return (
    <div role="status" className={`flex flex-col gap-2 rounded-lg border px-3 py-2 ${tones[tone]}`}>
      <h2 className="font-medium">{title}</h2>
      {children}
    </div>
  );
}
