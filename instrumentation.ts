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
