import type { Finding } from "./channels.ts";
import { spellOut } from "./hidden.ts";
import { removed, type Secrets } from "./secrets.ts";

const maxShown = 50;

/** Makes findings and warnings safe to store and show: few, short, without secrets or hidden characters. */
export function presentable(all: Finding[], allWarnings: string[], secrets: Secrets) {
  const distinct = new Map(all.map((one) => [[one.category, one.channel, one.message].join(), one]));
  const findings = [...distinct.values()]
    .sort((one, other) => Number(one.releasable) - Number(other.releasable))
    .slice(0, maxShown);
  const warnings = allWarnings.slice(0, maxShown);
  if (distinct.size > maxShown) warnings.push(`${distinct.size - maxShown} more findings are not shown.`);

  const show = (text: string) => spellOut(secrets.redact(text).trim().slice(0, 500).toWellFormed());
  return {
    findings: findings.map((one) => ({
      ...one,
      message: show(one.message),
      excerpt: one.category === "secret" ? removed : show(one.excerpt),
    })),
    warnings: warnings.map(show),
  };
}
