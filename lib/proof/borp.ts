/** borp and bnt only find test files and hand them to `node:test`, which Docket starts in their place. */
import { posix } from "node:path";
import { z } from "zod";
import { parseYaml } from "#lib/workspace/packages.ts";
import type { Tree } from "./inspect.ts";
import type { Suite } from "./runners/runner.ts";
import { quote } from "./shell.ts";

const defaultPattern = "'**/*.test.?(c|m)[jt]s'";
const settings = z.object({ files: z.array(z.string()).min(1) });

export function asNodeTest(args: string[]): string[] {
  const paths = args.filter((word, index) => {
    const isValue = /^(-[ir]|--(ignore|reporter|coverage-exclude))$/.test(args[index - 1] ?? "");
    return !isValue && /^(?!-).*[./]/.test(word);
  });
  return ["node", "--test", ...(paths.length > 0 ? paths : [defaultPattern])];
}

/** Where the command names no files, borp's settings may. */
export function withBorpFiles(suite: Suite, { files }: Tree): Suite {
  const file =
    files.get(posix.join(suite.dir, ".borp.yaml")) ?? files.get(posix.join(suite.dir, ".borp.yml"));
  const named = suite.paths[0] === defaultPattern && settings.safeParse(parseYaml(file?.text)).data;
  return named ? { ...suite, paths: named.files.map(quote) } : suite;
}
