import { Notice } from "./notice.tsx";
import { repositoryPath } from "./repository-badges.tsx";

export function Paused({ id, repo, by }: { id: number; repo: string; by: string }) {
  return (
    <Notice
      tone="warn"
      title={`${by} paused ${repo}. Decisions are kept, and take effect when it is resumed.`}
    >
      <a className="link self-start" href={repositoryPath(id)}>
        Go to the repository
      </a>
    </Notice>
  );
}
