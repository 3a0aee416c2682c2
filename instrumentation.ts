export async function register() {
  if (process.env.NEXT_RUNTIME !== "nodejs" || process.env.VERCEL) return;
  const { getDocket } = await import("#app/docket.ts");
  await getDocket();
}
