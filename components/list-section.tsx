import type { ReactNode } from "react";
import { type CasePage, maxCounted } from "#lib/views/case-list.ts";
import { amount } from "#lib/views/figures.ts";

type Props = {
  id: string;
  title: string;
  mark?: ReactNode;
  aside?: ReactNode;
  page: CasePage<unknown>;
  more: { href: string; words: string };
  children: ReactNode;
};

export const totalWords = (total: number) =>
  `${amount(Math.min(total, maxCounted))}${total >= maxCounted ? "+" : ""}`;

export function ListSection({ id, title, mark, aside, page, more, children }: Props) {
  return (
    <section aria-labelledby={id}>
      <div className="flex min-h-9 flex-wrap items-center gap-x-2 gap-y-1 bg-wash px-3 py-1">
        {mark}
        <h2 id={id} className="font-semibold">
          {title}
        </h2>
        <span className="mr-auto text-quiet">{totalWords(page.total)}</span>
        {aside}
      </div>
      {page.cases.length > 0 && <ul className="divide-y border-t">{children}</ul>}
      {page.hasMore && (
        <p className="border-t px-3 py-2">
          <a className="link" href={more.href}>
            {more.words}
          </a>
        </p>
      )}
    </section>
  );
}
