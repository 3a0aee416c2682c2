/** Decides whether the tests need built files, and which of the project's scripts makes them. */
import { posix } from "node:path";
import { managerOf } from "./node.ts";
import type { Survey } from "./survey.ts";

const endings = [
  "",
  ".js",
  ".ts",
  ".tsx",
  ".jsx",
  ".mjs",
  ".cjs",
  ".json",
  "/index.js",
  "/index.ts",
  "/package.json",
];

export function findBuild(survey: Survey): string | undefined {
  if (!survey.manifests.get(".")?.scripts.build) return undefined;
  const exists = (path: string) =>
    [path, path.replace(/js$/, "ts")].some((stem) =>
      endings.some((end) => survey.files.has(posix.normalize(stem + end))),
    );
  const needed = survey.imports.some(
    ({ file, specifier }) => specifier.startsWith(".") && !exists(posix.join(posix.dirname(file), specifier)),
  );
  return needed ? `${managerOf(survey).name} run build` : undefined;
}
