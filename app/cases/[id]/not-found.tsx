import { Empty } from "#components/empty.tsx";

export default function CaseNotFound() {
  return (
    <Empty title="Case not found" isPage link={{ href: "/", words: "Go to the board" }}>
      There is no such case, or it is not public.
    </Empty>
  );
}
