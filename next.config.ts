import type { NextConfig } from "next";

export default {
  poweredByHeader: false,
  serverExternalPackages: ["@electric-sql/pglite", "pg", "pg-boss", "pino", "inngest"],
  outputFileTracingIncludes: { "/**": ["./prompts/**", "./db/migrations/**"] },
  // `npm test` runs the type checker.
  typescript: { ignoreBuildErrors: true },
  // Pages get their content security policy from proxy.ts, as it holds a nonce.
  headers: async () => [
    {
      source: "/:path*",
      headers: [
        { key: "x-content-type-options", value: "nosniff" },
        { key: "referrer-policy", value: "same-origin" },
      ],
    },
    {
      source: "/api/:path*",
      headers: [{ key: "content-security-policy", value: "default-src 'none'; frame-ancestors 'none'" }],
    },
  ],
} satisfies NextConfig;
