import type { NextConfig } from "next";

export default {
  poweredByHeader: false,
  serverExternalPackages: ["@electric-sql/pglite", "pg", "pg-boss", "pino", "inngest"],
  outputFileTracingIncludes: { "/**": ["./prompts/**", "./db/migrations/**"] },
  // `npm test` runs the type checker.
  typescript: { ignoreBuildErrors: true },
} satisfies NextConfig;
