import { posix } from "node:path";
import picomatch from "picomatch";

export const isScript = (file: string) => /\.[cm]?[jt]sx?$/.test(file);

/** The files that a list of files, folders and patterns names. */
export function matchingFiles(patterns: string[], files: string[]): string[] {
  const matchers = patterns.map((pattern) => {
    const path = posix.normalize(pattern).replace(/\/$/, "");
    const matches = picomatch(path);
    const isInside = (file: string) => path === "." || file.startsWith(`${path}/`);
    return (file: string) => matches(file) || (isScript(file) && (isInside(file) || file === `${path}.js`));
  });
  return files.filter((file) => matchers.some((matches) => matches(file)));
}
