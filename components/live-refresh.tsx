"use client";

import { useRouter } from "next/navigation";
import { useEffect, useTransition } from "react";

/** Renders the page again while it is in view. Open folds and typed text stay as they are. */
export function LiveRefresh({ seconds }: { seconds: number }) {
  const router = useRouter();
  const [isRefreshing, startRefresh] = useTransition();
  useEffect(() => {
    if (isRefreshing) return;
    const timer = setInterval(() => {
      if (!document.hidden && navigator.onLine) startRefresh(() => router.refresh());
    }, seconds * 1000);
    return () => clearInterval(timer);
  }, [router, seconds, isRefreshing]);
  return null;
}
