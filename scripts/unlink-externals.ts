/**
 * Next.js imports each external package through a link with a hashed name, such as `.next/node_modules/pg-1a2b`,
 * and npm packs no links. So the built server is made to import the packages by their own names.
 */
import { globSync, readFileSync, writeFileSync } from "node:fs";

const hash = /-[\da-f]{16}$/;
const links = globSync(["*", "@*/*"], { cwd: ".next/node_modules" }).filter((name) => hash.test(name));

for (const file of globSync(".next/server/**/*.js")) {
  const code = readFileSync(file, "utf8");
  const unlinked = links.reduce((text, link) => text.replaceAll(link, link.replace(hash, "")), code);
  if (unlinked !== code) writeFileSync(file, unlinked);
}
