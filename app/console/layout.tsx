import { headers } from "next/headers";
import type { ReactNode } from "react";
import { ConsoleNavigation, Refusal } from "#components/console-navigation.tsx";
import { Shortcuts } from "#components/shortcuts.tsx";
import { readViewer } from "#lib/auth/session.ts";
import { readEnv } from "#lib/config/env.ts";

export default async function ConsoleLayout({ children }: { children: ReactNode }) {
  const viewer = await readViewer(readEnv(), await headers());
  return (
    <div className="flex gap-x-8 gap-y-4 max-lg:flex-col">
      <div className="flex shrink-0 flex-col gap-3 max-lg:-mt-2 max-lg:border-b max-lg:pb-3 lg:sticky lg:top-5 lg:w-36 lg:self-start">
        <ConsoleNavigation />
        <div className="flex flex-col gap-2 text-quiet text-xs max-lg:absolute max-lg:-top-8 max-lg:right-4 lg:border-t lg:px-2 lg:pt-3">
          <form method="post" action="/api/auth/signout" className="flex gap-x-2 lg:flex-wrap">
            <input type="hidden" name="callbackUrl" value="/" />
            <span className="truncate max-sm:sr-only">{viewer?.login}</span>
            <button type="submit" className="link">
              Sign out
            </button>
          </form>
          <Shortcuts />
        </div>
      </div>
      <div className="flex min-w-0 flex-1 flex-col gap-5">
        <Refusal />
        {children}
      </div>
    </div>
  );
}
