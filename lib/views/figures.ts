/** How the pages and the CLI write figures. */
const units = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });

export function ago(at: Date): string {
  const elapsed = Date.now() - at.getTime();
  const [unit, ms] = units.find(([, ms]) => elapsed >= ms) ?? [];
  return unit && ms ? relative.format(-Math.floor(elapsed / ms), unit) : "just now";
}

export function duration(seconds: number | null): string {
  if (seconds === null) return "–";
  if (seconds < 90) return `${Math.round(seconds)} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  return seconds < 48 * 3600 ? `${(seconds / 3600).toFixed(1)} h` : `${(seconds / 86_400).toFixed(1)} days`;
}

export const timeUntil = (at: Date) => duration(Math.max(0, at.getTime() - Date.now()) / 1000);

const cents = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
const whole = new Intl.NumberFormat("en");

export const amount = (count: number) => whole.format(count);

export const dollars = (usd: number, isEstimate = false) =>
  `${isEstimate ? "≈ " : ""}$${usd >= 0.00005 && usd < 0.01 ? usd.toFixed(4) : cents.format(Math.abs(usd))}`;

export const percent = (share: number | null) => (share === null ? "–" : `${Math.round(100 * share)}%`);

export const shareOf = (part: number, all: number) => (all > 0 ? part / all : null);

export const counted = (count: number, noun: string) => `${amount(count)} ${noun}${count === 1 ? "" : "s"}`;
