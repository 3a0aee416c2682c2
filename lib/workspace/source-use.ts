/**
 * Trees share an installed environment, so it must hold nothing that was made from one tree's source:
 * a head would be tested against the base's copy. `covered` is the files and folders that the
 * environment's key depends on. All else is source.
 */
import { quote } from "./shell.ts";

/** An install that makes this file has used the source, and serves only the tree that it ran on. */
export const usesSource = "/tmp/docket.uses-source";

function listSource(covered: string[]): string {
  const manifests = ["**/package.json", "**/node_modules/**", ".yarn/**"].map(
    (glob) => `:(exclude,glob)${glob}`,
  );
  const excluded = [...manifests, ...covered.map((path) => `:(exclude,literal)${path}`)];
  return `git ls-files -z -- ${excluded.map(quote).join(" ")}`;
}

/** Lines after which there is no source to read, until the repository is put back. */
export const hideSource = (covered: string[]) =>
  `${listSource(covered)} | xargs -0 -r rm -rf --; rm -rf .git`;

/**
 * Runs a command that may need the source. It has used it if it read, moved or linked a file or had git
 * read an object, and is taken to have if the disk does not record reads.
 */
export function watchSource(covered: string[], command: string): string {
  const forget = "touch -ach -d @0";
  const used = String.raw`find "$@" -maxdepth 0 -type f \( -newerat @1 -o -links +1 \)`;
  return String.raw`
    { ${listSource(covered)}; printf '.git/objects/info/alternates\0'; } | sed -z 's,^,./,' > /tmp/docket.source
    ${forget} .git/HEAD; cat .git/HEAD > /dev/null
    [ "$(stat -c %X .git/HEAD)" != 0 ] || touch ${usesSource}
    xargs -0 ${forget} < /tmp/docket.source
    ${command}
    [ -z "$(xargs -0 sh -c ${quote(used)} sh < /tmp/docket.source 2>&1)" ] || touch ${usesSource}`;
}
