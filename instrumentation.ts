import type { Instrumentation } from "next";

export async function register() {
  if (process.env.NEXT_RUNTIME !== "nodejs") return;
  const { readEnv } = await import("#lib/config/env.ts");
  const { confinePreview } = await import("#lib/config/preview.ts");
  // Here too, for the routes that never open a Docket.
  confinePreview(readEnv());
  if (process.env.VERCEL) return;
  const { getDocket } = await import("#app/docket.ts");
  await getDocket();
}

/** The error page sends people to the log with the digest. The path is left out, as its query can hold a key. */
export const onRequestError: Instrumentation.onRequestError = async (err, _, { routePath }) => {
  if (process.env.NEXT_RUNTIME !== "nodejs") return;
  const { log } = await import("#lib/config/log.ts");
  const digest = err instanceof Error && "digest" in err ? err.digest : undefined;
  log.error({ err, digest, route: routePath }, "A request failed");
};
