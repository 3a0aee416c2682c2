import { Empty } from "#components/empty.tsx";

export default function NotFound() {
  return (
    <Empty title="Page not found" isPage link={{ href: "/", words: "Go to the board" }}>
      Docket has no page at this address.
    </Empty>
  );
}
