import { rm } from "node:fs/promises";
import { build } from "esbuild";

await rm("dist", { recursive: true, force: true });
await build({
  entryPoints: { docket: "cli/main.ts" },
  outdir: "dist",
  bundle: true,
  // Each command's code loads only when that command runs.
  splitting: true,
  packages: "external",
  platform: "node",
  format: "esm",
  banner: { js: "#!/usr/bin/env node" },
  logLevel: "warning",
});
