import { Empty } from "#components/empty.tsx";
import { noSuchRepository } from "#lib/auth/access.ts";

export default function RepositoryNotFound() {
  return (
    <Empty
      title="Repository not found"
      isPage
      link={{ href: "/console/repositories", words: "Go to your repositories" }}
    >
      {noSuchRepository}
    </Empty>
  );
}
