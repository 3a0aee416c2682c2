import { ago } from "#lib/views/figures.ts";

export function Since({ at }: { at: Date }) {
  return (
    <time dateTime={at.toISOString()} title={at.toUTCString()} className="whitespace-nowrap">
      {ago(at)}
    </time>
  );
}
