import type { RepositorySummary } from "#lib/views/repository.ts";
import { Badge } from "./badges.tsx";

export function RepositoryBadges({ isPrivate, dryRun, pausedBy, settingsError }: RepositorySummary) {
  return (
    <span className="inline-flex flex-wrap gap-1.5">
      {isPrivate && <Badge>private</Badge>}
      {dryRun && <Badge tone="warn">dry run</Badge>}
      {pausedBy && <Badge tone="warn">paused</Badge>}
      {settingsError && <Badge tone="bad">settings not valid</Badge>}
    </span>
  );
}

export const repositoryPath = (id: number) => `/console/repositories/${id}`;
