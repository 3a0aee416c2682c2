/** Whether a project compiles its tests in a way that nothing in a change can alter. */
import { posix } from "node:path";
import { hash } from "#lib/workspace/plan.ts";
import type { Inspection, Tree } from "./inspect.ts";
import { parseManifest } from "./manifest.ts";
import { packagesOf } from "./packages.ts";
import type { Suite } from "./runners/runner.ts";
import { isBabelConfig, isRunnerConfig } from "./test-paths.ts";

const loadsCode = /\b(require|import(?! type))\b/;
const replacesBabel = /\b(transform|preset|projects|cacheDirectory)\b/;
const value = /(["'`])((?:(?!\1).)*)\1(\s*:)?/g;
/** Babel's own plugins and their usual options. Any other plugin may be the project's, or read its files. */
const stockValue =
  /^(@babel\/[\w-]+|current|auto(matic)?|classic|c(ommon)?js|usage|entry|test|production|development|[\d.]+)$/;

function settingsOf({ files }: Tree) {
  const manifest = parseManifest(files.get("package.json")?.text);
  const textsOf = (is: (path: string) => boolean, key: string) => [
    JSON.stringify(manifest?.[key] ?? {}),
    // A file that was too large to read may load anything.
    ...[...files].flatMap(([path, { text = "require" }]) => (is(path) ? [text] : [])),
  ];
  const browsers = [...files].filter(([path]) => /^\.?browserslist(rc)?$/.test(posix.basename(path)));
  return {
    babel: textsOf(isBabelConfig, "babel"),
    jest: textsOf(isRunnerConfig, "jest"),
    browsers: [manifest?.browserslist, browsers.map(([, file]) => file.hash)],
  };
}

/** Names the compiler's settings, if jest compiles with Babel as it comes, the same way at base and head. */
export function stockCompiler({ base, head }: Inspection, suites: Suite[]): string | undefined {
  const starts = suites.filter(({ runner }) => runner === "jest");
  const isPlain = ({ words: [program, ...options] }: Suite) =>
    program === "jest" && !options.some((word) => /^(-c|--config)/.test(word) || replacesBabel.test(word));
  if (starts.length === 0 || !starts.every(isPlain) || packagesOf(base).size > 1) return undefined;

  const settings = settingsOf(base);
  const values = settings.babel.flatMap((text) => [...text.matchAll(value)]).filter((match) => !match[3]);
  const isStock =
    values.every(([, , text = ""]) => stockValue.test(text)) &&
    !settings.jest.some((text) => replacesBabel.test(text)) &&
    ![...settings.babel, ...settings.jest].some((text) => loadsCode.test(text));
  const name = hash(settings);
  return isStock && name === hash(settingsOf(head)) ? name : undefined;
}
