import { Empty } from "#components/empty.tsx";
import { notAnOperator } from "#lib/auth/operators.ts";

export default function NotAnOperator() {
  return (
    <Empty title="You are not an operator" isPage link={{ href: "/console", words: "Go to your inbox" }}>
      {notAnOperator}
    </Empty>
  );
}
