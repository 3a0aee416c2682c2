/** Tells source that lives in a folder such as `spec` from the tests, by who imports it. */
import { posix } from "node:path";
import { reachable } from "#lib/config/reachable.ts";
import type { Change } from "./changes.ts";
import type { Inspection, Tree } from "./inspect.ts";
import { isNamedAsTest, isRunnerConfig, isTestPath } from "./test-paths.ts";

/** Benchmarks, build scripts and the like borrow the tests' fixtures without making them source. */
const tooling =
  /(^|\/)(bench\w*|perf\w*|scripts?|tools?|tasks|examples?|demos?|docs?|\.[^/]+)\/|(^|\/)(\.|bench|gulpfile|gruntfile|(run[-_]?)?tests?\b)[^/]*$|\.(conf|config|bench|stories)\.[^/]+$/i;

const withoutEnding = (path: string) => path.replace(/\.([cm]?[jt]sx?|json)$/, "");

/** Whether only a file's place speaks for its being a test. */
export const mayBeSource = (path: string) => isTestPath(path) && !isNamedAsTest(path);

/** The changed files that belong to the tests. */
export function testsAmong(changes: Change[], { base, head }: Inspection): string[] {
  const [atBase, atHead] = [importedBySource(base), importedBySource(head)];
  // The base decides where it can, or a change could pass a helper off as its fix by importing it.
  return changes
    .filter(({ path, before }) => isTestPath(path) && !(before ? atBase : atHead).has(path))
    .map(({ path }) => path);
}

function importedBySource({ files }: Tree): Set<string> {
  const paths = [...files.keys()];
  const candidates = Map.groupBy(paths.filter(mayBeSource), withoutEnding);
  const source = paths.filter((path) => !isTestPath(path) && !isRunnerConfig(path) && !tooling.test(path));
  return reachable(source, (path) =>
    (files.get(path)?.imports ?? []).flatMap((specifier) => {
      const target = posix.join(posix.dirname(path), specifier);
      return candidates.get(withoutEnding(target)) ?? candidates.get(posix.join(target, "index")) ?? [];
    }),
  );
}
