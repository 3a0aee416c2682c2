import type { Triage } from "#lib/triage/triage.ts";
import { Badge } from "./badges.tsx";

export function TriageBadges({ triage }: { triage: Triage }) {
  const { kind, severity, vulnerability, dataLoss, reproducible } = triage;
  const isSevere = severity === "high" || severity === "critical";
  return (
    <>
      <Badge>{kind}</Badge>
      {kind === "bug" && severity && (
        <Badge tone={isSevere ? "warn" : "plain"}>{`${severity} severity`}</Badge>
      )}
      {vulnerability && <Badge tone="bad">suspected vulnerability</Badge>}
      {dataLoss && <Badge tone="bad">data may be lost</Badge>}
      {kind === "bug" && !reproducible && <Badge>may need more detail</Badge>}
    </>
  );
}
