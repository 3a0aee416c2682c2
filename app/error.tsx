"use client";

import { Empty } from "#components/empty.tsx";

export default function PageError({ error, retry }: { error: { digest?: string }; retry(): void }) {
  return (
    <Empty title="This page could not be loaded" isPage>
      The server's log says why{error.digest && `, under ${error.digest}`}.{" "}
      <button type="button" className="link" onClick={() => retry()}>
        Try again
      </button>
    </Empty>
  );
}
