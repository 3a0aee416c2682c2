import type { ReactNode } from "react";

export function Panel({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  const id = title.toLowerCase().replace(/\W+/g, "-");
  return (
    <section aria-labelledby={id} className="min-w-0 rounded-lg border">
      <div className="flex min-h-10 flex-wrap items-center justify-between gap-x-3 rounded-t-lg border-b bg-wash px-3 py-1.5">
        <h2 id={id} className="scroll-mt-6 font-semibold">
          {title}
        </h2>
        <div className="compact flex flex-wrap items-center gap-x-3 text-quiet text-xs">{aside}</div>
      </div>
      <div className="flex flex-col gap-3 p-3">{children}</div>
    </section>
  );
}

export function Labelled({ label, children }: { label: ReactNode; children: ReactNode }) {
  return (
    <div className="flex flex-col gap-1">
      <h3 className="text-quiet text-xs">{label}</h3>
      {children}
    </div>
  );
}

export function Fold({
  summary,
  open,
  shortcut,
  children,
}: {
  summary: ReactNode;
  open?: boolean;
  shortcut?: string;
  children: ReactNode;
}) {
  return (
    <details open={open}>
      <summary
        aria-keyshortcuts={shortcut}
        className="flex min-h-6 list-none items-center gap-2 rounded hover:bg-wash"
      >
        <svg
          viewBox="0 0 12 12"
          className="size-3 shrink-0 [details[open]>summary>&]:rotate-90"
          aria-hidden="true"
        >
          <path d="m4.5 2.5 3.5 3.5-3.5 3.5" className="fill-none stroke-quiet" strokeWidth="1.5" />
        </svg>
        {summary}
      </summary>
      <div className="mt-1 mb-2 flex flex-col gap-2 sm:pl-5">{children}</div>
    </details>
  );
}

/** Lets something wide scroll sideways, by keyboard too, and not widen the page. */
export function Wide({ children }: { children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div tabIndex={0} className="relative overflow-x-auto">
      {children}
    </div>
  );
}
