import { createRequire } from "node:module";
import { dirname } from "node:path";
import type { RepoHandle, StandInGitHub } from "./github/server.ts";

/** The published minimist 1.2.7, tests included, as a repository. */
export function createSampleRepository(github: StandInGitHub, name = "minimist"): Promise<RepoHandle> {
  return github.createRepo({
    name,
    fromDirectory: dirname(createRequire(import.meta.url).resolve("minimist-1.2.7/package.json")),
    files: { ".gitignore": "node_modules\n" },
    labels: ["bug", "enhancement", "question", "documentation", "parser", "aliases"],
  });
}
