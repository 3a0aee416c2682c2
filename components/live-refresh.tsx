"use client";

import { useRouter } from "next/navigation";
import { useEffect, useTransition } from "react";

const restMs = 4000;

/**
 * Renders the page again while it is in view. Open folds and typed text stay as they are. With `waitsForRest`, it
 * never moves a row from under someone who is pointing, typing or selecting.
 */
export function LiveRefresh({ seconds, waitsForRest }: { seconds: number; waitsForRest?: boolean }) {
  const router = useRouter();
  const [isRefreshing, startRefresh] = useTransition();
  useEffect(() => {
    if (isRefreshing) return;
    let touchedAt = 0;
    const listening = new AbortController();
    for (const name of ["pointermove", "keydown", "wheel"])
      addEventListener(name, () => (touchedAt = Date.now()), { signal: listening.signal, passive: true });
    const isInUse = () =>
      Date.now() - touchedAt < restMs || document.querySelector("[type=checkbox]:checked");
    const timer = setInterval(() => {
      if (document.hidden || !navigator.onLine || (waitsForRest && isInUse())) return;
      startRefresh(() => router.refresh());
    }, seconds * 1000);
    return () => {
      clearInterval(timer);
      listening.abort();
    };
  }, [router, seconds, waitsForRest, isRefreshing]);
  return null;
}
