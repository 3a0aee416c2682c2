import { Empty } from "#components/empty.tsx";
import { noSuchCase } from "#lib/auth/access.ts";

export default function CaseNotFound() {
  return (
    <Empty title="Case not found" isPage link={{ href: "/console", words: "Go to your cases" }}>
      {noSuchCase}
    </Empty>
  );
}
