/** Where lockfiles, and the settings of package managers, fetch code from. */
import { additions, before, type FileChange } from "./diff.ts";
import type { Hit } from "./file-rules.ts";

/** Each kind of file, and the lines of it that name a source. */
const sourceLines: [file: RegExp, line: RegExp][] = [
  [
    /^(package-lock|npm-shrinkwrap)\.json$/i,
    /^(?!\s*("(url|deprecated|funding|license)"\s*:\s*"[^"]*"|"https:\/\/github\.com\/sponsors\/[\w-]+"),?\s*$)/,
  ],
  [/^pnpm-(lock|workspace)\.yaml$/i, /^(?!\s*(#|deprecated:))/],
  [
    /^((yarn|bun|uv|poetry|pdm|pipfile|cargo|gemfile)\.lock|\.gitmodules)$/i,
    /^(?!\s*(#|(description|summary) =))/,
  ],
  [/^(\.npmrc|\.yarnrc(\.yml)?|bunfig\.toml|pip\.conf)$/i, /^(?!\s*[#;]).*(registry|index-url)/i],
  [/^.*(requirements|constraints).*\.(txt|in)$/i, /^(?!\s*#)/],
  [
    /^(pyproject\.toml|uv\.toml|cargo\.toml|pipfile|setup\.(py|cfg))$/i,
    /\b(git|index-url)\s*=|\{\s*url\s*=|[\w\]]\s*@\s*[\w+]+:\/\/|\/simple\/?"/,
  ],
];

const address =
  /(?<![\w+])(?:[a-z+]{2,20}:\/\/|(?:github|gitlab|bitbucket|gist):(?=\w)|git@(?=[\w.-]*[a-z]:))[^\s"',}]{1,1000}/gi;
const registryShape =
  /^(registry|sparse)\+|^https?:.*(\/-\/.*\.tgz|\/packages\/.*\.(whl|tar\.gz|zip)|\/simple\/?$)/;

const hostOf = (url: string) => URL.parse(url.replace(/^(registry|sparse)\+/, ""))?.host;
const unescaped = (text: string) =>
  text
    .replaceAll("\\/", "/")
    .replace(/\\u([\da-f]{4})/gi, (_, code) => String.fromCharCode(Number(`0x${code}`)));

export const namesSources = (name: string) => sourceLines.some(([file]) => file.test(name));

/** A registry is a host that the file already took packages from, or one that is configured. */
export async function sourceHits(file: FileChange, registries: () => Promise<string[]>): Promise<Hit[]> {
  const name = file.path.replace(/(^|.*\/)requirements\//, "requirements-").replace(/.*\//s, "");
  const [, isSource] = sourceLines.find(([pattern]) => pattern.test(name)) ?? [];
  if (!isSource) return [];
  const addressesIn = (pieces: string[]) =>
    unescaped(pieces.join("\n"))
      .split("\n")
      .filter((line) => isSource.test(line))
      .flatMap((line) => line.replace(/\s#\s.*/, "").match(address) ?? []);

  const old = new Set(addressesIn(before(file)));
  const known = new Set([...old].filter((url) => registryShape.test(url)).map(hostOf));
  const isFrom = (hosts: Set<string | undefined>, url: string) =>
    !/^git/i.test(url) && hosts.has(hostOf(url) || "");
  const strange = addressesIn(additions(file)).filter((url) => !old.has(url) && !isFrom(known, url));
  if (strange.length === 0) return [];
  const configured = new Set((await registries()).map(hostOf));
  return strange
    .filter((url) => !isFrom(configured, url))
    .map((excerpt) => ({ does: "takes a dependency from outside the registry", excerpt }));
}
