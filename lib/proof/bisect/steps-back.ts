import semver from "semver";

const versionIn = (tag: string) => semver.valid(/(?:^|[v@/-])(\d+\.\d+\.\d+\S*)$/.exec(tag)?.[1]);

/**
 * Where to look for a good commit, newest first: the releases that a report mentions, then releases
 * at doubling distances, and at last the first commit. With no releases, commits take their place.
 * `line` is the bad commit's ancestors, newest first.
 */
export function stepsBack(line: string[], tags: Record<string, string>, report: string): string[] {
  const mentioned = new Set(report.match(/(?<![\d.])\d+\.\d+(\.\d+)?(?!\.?\d)/g));
  const isMentioned = (version: string) =>
    mentioned.has(version) || mentioned.has(version.replace(/\.0$/, ""));
  const versions = Object.entries(tags).flatMap(([tag, commit]) => {
    const version = versionIn(tag);
    return version ? [{ commit, version }] : [];
  });
  const released = new Set(versions.map(({ commit }) => commit));
  const hinted = new Set(versions.filter(({ version }) => isMentioned(version)).map(({ commit }) => commit));

  const releases = line.filter((commit) => released.has(commit));
  const hints = releases.filter((commit) => hinted.has(commit)).slice(0, 4);
  const older = releases.length > 0 ? releases.slice(releases.indexOf(hints.at(-1) ?? "") + 1) : line;
  const isPowerOfTwo = (count: number) => (count & (count - 1)) === 0;
  const doubling = older.filter((_, index) => isPowerOfTwo(index + 1));
  return [...new Set([...hints, ...doubling, ...releases.slice(-1), ...line.slice(-1)])];
}
