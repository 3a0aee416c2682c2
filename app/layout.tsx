import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Activity } from "#components/activity.tsx";
import { Banner } from "#components/banner.tsx";
import { Navigation } from "#components/navigation.tsx";
import { readEnv } from "#lib/config/env.ts";
import "./globals.css";

// Settings and the script nonce belong to the request, so no page can be made at build time.
export const dynamic = "force-dynamic";

export const metadata: Metadata = {
  title: { default: "Docket", template: "%s · Docket" },
  description: "Bug reports, with what trusted code observed of each.",
};

export default function Layout({ children }: { children: ReactNode }) {
  const { DOCKET_BANNER, DOCKET_BANNER_URL } = readEnv();
  return (
    <html lang="en">
      <body>
        <header className="border-b">
          {DOCKET_BANNER && <Banner text={DOCKET_BANNER} url={DOCKET_BANNER_URL} />}
          <Navigation />
        </header>
        <main className="relative mx-auto flex max-w-[90rem] flex-col gap-5 px-4 pt-5 pb-16 sm:px-6">
          {children}
        </main>
        <Activity />
      </body>
    </html>
  );
}
