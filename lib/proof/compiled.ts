/**
 * jest spends half of a run on Babel, and keeps what it compiles under a hash of each file's text.
 * The control leaves that cache for later runs, where nothing else in the tree can change the output.
 */
import { posix } from "node:path";
import type { Sandbox } from "#lib/sandbox/sandbox.ts";
import { hash } from "#lib/workspace/plan.ts";
import type { Host } from "#lib/workspace/types.ts";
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
  return isStock && hash(settings) === hash(settingsOf(head)) ? hash(settings) : undefined;
}

const limits = { timeoutMs: 60_000, maxOutputBytes: 16 * 1024 * 1024 };

export async function keepCompiled(key: string, sandbox: Sandbox, { memory }: Host): Promise<void> {
  const script = "cd /tmp && tar -c -I 'gzip -1' jest*/jest-transform-cache-*";
  const packed = await sandbox.run({ script, ...limits });
  if (packed.code === 0 && !packed.truncated) await memory?.set(key, packed.stdout.toString("base64"));
}

/** jest checks each entry, so half of a cache does no harm. */
export async function restoreCompiled(key: string, sandbox: Sandbox, { memory }: Host): Promise<void> {
  const packed = await memory?.get(key);
  if (packed)
    await sandbox.run({ script: "tar -xzm -C /tmp", stdin: Buffer.from(packed, "base64"), ...limits });
}
