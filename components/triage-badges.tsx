import type { Triage } from "#lib/triage/triage.ts";
import { Badge } from "./badges.tsx";

export function TriageBadges({ triage }: { triage: Triage }) {
  const { kind, isSure, severity, vulnerability, dataLoss, reproducible, duplicate } = triage;
  const isSevere = severity === "high" || severity === "critical";
  return (
    <>
      <Badge>{isSure ? kind : `${kind}?`}</Badge>
      {kind === "bug" && severity && (
        <Badge tone={isSevere ? "warn" : "plain"}>{`${severity} severity`}</Badge>
      )}
      {vulnerability && <Badge tone="bad">suspected vulnerability</Badge>}
      {dataLoss && <Badge tone="bad">data may be lost</Badge>}
      {duplicate && <Badge tone="warn">{`may repeat #${duplicate.number}`}</Badge>}
      {kind === "bug" && !reproducible && <Badge>may need more detail</Badge>}
    </>
  );
}
