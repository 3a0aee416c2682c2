import { posix } from "node:path";
import picomatch from "picomatch";

export const isScript = (file: string) => /\.[cm]?[jt]sx?$/.test(file);

/** The files that a list of files, folders and patterns names. A `!` pattern takes files out. */
export function matchingFiles(patterns: string[], files: string[]): string[] {
  const isExcluding = (pattern: string) => /^![^(]/.test(pattern);
  const ignore = patterns.filter(isExcluding).map((pattern) => pattern.slice(1));
  const excluded = new Set(ignore.length > 0 ? matchingFiles(ignore, files) : []);
  const matchers = patterns
    .filter((pattern) => !isExcluding(pattern))
    .map((pattern) => {
      const path = posix.normalize(pattern).replace(/\/$/, "");
      const matches = picomatch(path);
      const isInside = (file: string) => path === "." || file.startsWith(`${path}/`);
      return (file: string) => matches(file) || (isScript(file) && (isInside(file) || file === `${path}.js`));
    });
  return files.filter((file) => !excluded.has(file) && matchers.some((matches) => matches(file)));
}
