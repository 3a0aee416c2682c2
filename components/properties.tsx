import { Fragment, type ReactNode } from "react";

/** Names with their values, in two columns. */
export function Properties({ rows }: { rows: [name: string, value: ReactNode][] }) {
  return (
    <dl className="grid grid-cols-[min(13rem,45%)_minmax(0,1fr)] items-baseline gap-x-3 gap-y-1.5">
      {[...rows.entries()].map(([place, [name, value]]) => (
        <Fragment key={place}>
          <dt className="wrap-anywhere text-quiet">{name}</dt>
          <dd className="wrap-anywhere whitespace-pre-wrap">{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
