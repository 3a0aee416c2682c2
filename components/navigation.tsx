"use client";

import { usePathname } from "next/navigation";

// Links are plain throughout: prefetching a console page would spend a request to GitHub.
export function Navigation() {
  const path = usePathname();
  const tabs = [
    { href: "/", words: "Board", isCurrent: path === "/" || path.startsWith("/cases/") },
    { href: "/console", words: "Console", isCurrent: path.startsWith("/console") },
  ];
  return (
    <nav aria-label="Main" className="mx-auto flex h-12 max-w-[90rem] gap-5 px-4 sm:px-6">
      <a href="/" className="mr-2 flex items-center gap-2 font-semibold text-base">
        <svg viewBox="0 0 20 20" className="size-5" aria-hidden="true">
          <rect width="20" height="20" rx="5" className="fill-accent" />
          <path d="m5.5 10.5 3 3 6-7" className="fill-none stroke-2 stroke-page" strokeLinecap="round" />
        </svg>
        Docket
      </a>
      {tabs.map(({ href, words, isCurrent }) => (
        <a
          key={href}
          href={href}
          aria-current={isCurrent ? "page" : undefined}
          className={`-mb-px flex items-center border-b-2 ${isCurrent ? "border-accent font-medium" : "border-transparent text-quiet hover:text-ink"}`}
        >
          {words}
        </a>
      ))}
    </nav>
  );
}
