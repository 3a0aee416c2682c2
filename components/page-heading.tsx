import type { ReactNode } from "react";

/** A page's title, with its filters or actions beside it. */
export function PageHeading({
  title,
  note,
  children,
}: {
  title: string;
  note?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <div className="flex flex-wrap items-center justify-between gap-3">
      <div className="flex min-h-8 flex-wrap items-baseline gap-x-3">
        <h1 className="wrap-anywhere font-semibold text-xl">{title}</h1>
        {note && <p className="text-quiet">{note}</p>}
      </div>
      {children}
    </div>
  );
}
