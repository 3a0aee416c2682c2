"use client";

import { usePathname, useSearchParams } from "next/navigation";
import { refusals } from "#lib/views/refusals.ts";
import { Notice } from "./notice.tsx";

/** `key` follows `g` on the keyboard. */
export const places = [
  { href: "/console", words: "Inbox", key: "i" },
  { href: "/console/cases", words: "Cases", key: "c" },
  { href: "/console/backlog", words: "Backlog", key: "b" },
  { href: "/console/costs", words: "Costs", key: "m" },
  { href: "/console/outcomes", words: "Outcomes", key: "o" },
  { href: "/console/repositories", words: "Repositories", key: "r" },
  { href: "/console/audit", words: "Audit log", key: "l" },
  { href: "/console/tokens", words: "Tokens", key: "t" },
  { href: "/console/operations", words: "Operations", key: "p" },
];

export function ConsoleNavigation() {
  const path = usePathname();
  const current = places.findLast(({ href }) => path.startsWith(href));
  return (
    <nav aria-label="Console" className="flex flex-wrap gap-0.5 max-lg:-mx-2 lg:flex-col">
      {places.map((place) => (
        <a
          key={place.href}
          href={place.href}
          aria-current={place === current ? "page" : undefined}
          className={`rounded-md px-2 py-1 ${place === current ? "bg-ink/7 font-medium" : "text-quiet hover:bg-wash hover:text-ink"}`}
        >
          {place.words}
        </a>
      ))}
    </nav>
  );
}

/** Why the form that was just sent without scripts did nothing. */
export function Refusal() {
  const refused = useSearchParams().get("refused");
  const [, words] = Object.entries(refusals).find(([status]) => status === refused) ?? [];
  return words && <Notice tone="warn" title={words} />;
}
