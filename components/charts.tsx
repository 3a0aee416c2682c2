/** Drawn on the server as SVG, whose sizes are attributes: the content security policy allows no inline style. */
import type { ReactNode } from "react";
import { dollars } from "#lib/views/figures.ts";
import { visible } from "./text.tsx";

export function Figures({ figures }: { figures: { name: string; value: string; note: string }[] }) {
  return (
    <dl className="grid grid-cols-2 gap-px overflow-hidden rounded-lg border bg-line md:auto-cols-fr md:grid-flow-col md:grid-cols-none">
      {figures.map(({ name, value, note }) => (
        <div key={name} className="bg-page px-3 py-2.5 max-md:last:odd:col-span-2">
          <dt className="text-quiet">{name}</dt>
          <dd className="font-semibold text-2xl">{value}</dd>
          <dd className="text-quiet text-xs">{note}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Bar({ share, isOver }: { share: number; isOver?: boolean }) {
  return (
    <svg className="h-1.5 w-full" aria-hidden="true">
      <rect width="100%" height="100%" rx="3" className="fill-ink/7" />
      <rect
        width={`${100 * Math.min(1, Math.max(0, share || 0))}%`}
        height="100%"
        rx="3"
        className={isOver ? "fill-bad" : "fill-accent"}
      />
    </svg>
  );
}

type Row = { name: string; value: number; words: ReactNode };

/** A bar for each row, to the scale of the largest. */
export function Bars({ rows }: { rows: Row[] }) {
  const largest = Math.max(...rows.map(({ value }) => value));
  return (
    <ul className="flex flex-col gap-2.5">
      {rows.map(({ name, value, words }) => (
        <li key={name} className="flex flex-col gap-1">
          <p className="flex justify-between gap-3">
            <span className="wrap-anywhere">{visible(name)}</span>
            <span className="whitespace-nowrap">{words}</span>
          </p>
          <Bar share={value / largest} />
        </li>
      ))}
    </ul>
  );
}

const dayWords = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });

export function DayChart({ days }: { days: { name: string; usd: number }[] }) {
  const largest = Math.max(0.01, ...days.map(({ usd }) => usd));
  const step = 10 ** Math.floor(Math.log10(largest));
  const top = Math.ceil(largest / step) * step;
  const width = 100 / days.length;
  const labelled = new Set([days[0], days[days.length >> 1], days.at(-1)].flatMap((day) => day?.name ?? []));
  return (
    <div className="grid grid-cols-[auto_1fr] gap-x-2 gap-y-2 pt-2 text-quiet text-xs">
      <div className="-my-2 flex flex-col justify-between text-right" aria-hidden="true">
        {[top, top / 2, 0].map((usd) => (
          <span key={usd}>{dollars(usd)}</span>
        ))}
      </div>
      <svg
        role="img"
        aria-label="Dollars for each day. The table below has the figures."
        className="h-40 w-full overflow-visible"
      >
        {["0%", "50%", "100%"].map((y) => (
          <line key={y} x2="100%" y1={y} y2={y} className="stroke-line" />
        ))}
        {days.map(({ name, usd }, place) => (
          <rect
            key={name}
            x={`${width * (place + 0.12)}%`}
            y={`${100 - (100 * Math.max(0, usd)) / top}%`}
            width={`${width * 0.76}%`}
            height={`${(100 * Math.max(0, usd)) / top}%`}
            className="fill-accent hover:fill-ink"
          >
            <title>{`${name}: ${dollars(usd)}`}</title>
          </rect>
        ))}
      </svg>
      <div className="col-start-2 flex justify-between" aria-hidden="true">
        {[...labelled].map((name) => (
          <span key={name}>{dayWords.format(new Date(name))}</span>
        ))}
      </div>
    </div>
  );
}
