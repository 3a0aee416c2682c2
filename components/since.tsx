const units = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });

export function Since({ at }: { at: Date }) {
  const elapsed = Date.now() - at.getTime();
  const [unit, ms] = units.find(([, ms]) => elapsed >= ms) ?? [];
  return (
    <time dateTime={at.toISOString()} title={at.toUTCString()} className="whitespace-nowrap">
      {unit && ms ? relative.format(-Math.floor(elapsed / ms), unit) : "just now"}
    </time>
  );
}
