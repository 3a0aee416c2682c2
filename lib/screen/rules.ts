/** The rules, which read only what leaves. Their findings still hold secrets: the caller redacts them. */
import { posix } from "node:path";
import type { Category, ChannelName, Finding } from "./channels.ts";
import { after, before, type Diff, type FileChange, hasHeader } from "./diff.ts";
import { type Hit, hiddenHits, hookHits, isHook, linkHits, pathHits } from "./file-rules.ts";
import { hiddenIn } from "./hidden.ts";
import { packageJsonHits } from "./package-json.ts";
import type { Secret, Secrets } from "./secrets.ts";
import { namesSources, sourceHits } from "./sources.ts";

export type RuleContext = {
  secrets: Secrets;
  isProtected(path: string): boolean;
  registries(): Promise<string[]>;
};

/** One finding for each thing that a place does, however often it does it. */
function findings(category: Category, channel: ChannelName, place: string, hits: Hit[]): Finding[] {
  return [...Map.groupBy(hits, ({ does }) => does)].map(([does, [first]]) => ({
    category,
    source: "rule",
    channel,
    message: `${place} ${does}.`,
    excerpt: first?.excerpt ?? "",
    releasable: true,
  }));
}

const secretHits = (found: Secret[]) =>
  found.map(({ kind, value }) => ({ does: `holds ${kind}`, excerpt: value }));

export async function textFindings(text: string, channel: ChannelName, secrets: Secrets): Promise<Finding[]> {
  const place = channel === "patch" ? "The patch's description" : "The outgoing text";
  const hidden = text.split("\n").flatMap((excerpt, index) => {
    const code = hiddenIn(excerpt, index === 0);
    return code ? { does: `has a hidden character, ${code}`, excerpt } : [];
  });
  return [
    ...findings("secret", channel, place, secretHits(await secrets.find(text))),
    ...findings("prompt-injection", channel, place, hidden.slice(0, 1)),
  ];
}

/** A secret that the file already held is not this patch's leak. */
async function newSecrets(file: FileChange, secrets: Secrets): Promise<Secret[]> {
  const found = await secrets.find(
    [...file.headers, ...after(file), file.binary?.content].join("\n"),
    file.path,
  );
  if (found.length === 0) return [];
  const old = before(file).join("\n");
  const count = (text: string, value: string) => text.split(value).length;
  const now = after(file).join("\n");
  return found.filter(
    ({ value, isOwn }) => !old.includes(value) || (isOwn && count(now, value) > count(old, value)),
  );
}

export async function patchFindings(diff: Diff, context: RuleContext): Promise<Finding[]> {
  const { secrets, isProtected, registries } = context;
  const all = await textFindings(diff.prose.join("\n"), "patch", secrets);
  for (const file of diff.files) {
    const changed = hasHeader(file, /^copy from /) ? [file.path] : file.names;
    for (const name of changed.filter((one) => isProtected(posix.normalize(one)))) {
      const hit = { does: "is protected, and Docket never changes it", excerpt: name };
      all.push(
        ...findings("malicious-patch", "patch", name, [hit]).map((one) => ({ ...one, releasable: false })),
      );
    }
    const hits = [
      hiddenHits(file).slice(0, 1),
      [pathHits, linkHits, hookHits, packageJsonHits].flatMap((rule) => rule(file)),
      await sourceHits(file, registries),
    ];
    all.push(
      ...findings("secret", "patch", file.path, secretHits(await newSecrets(file, secrets))),
      ...findings("malicious-patch", "patch", file.path, hits.flat()),
    );
  }
  return all;
}

/** A picture or a font, which was searched for secrets and which a reviewer can look at. */
export const isMedia = ({ path, binary }: FileChange) =>
  binary?.content !== undefined && /\.(png|jpe?g|gif|webp|avif|ico|woff2?|ttf|otf|eot)$/i.test(path);

/** What the patch changes without showing it. */
export function blindSpots(diff: Diff): string[] {
  const inFiles = diff.files.flatMap((file) => {
    if (hasHeader(file, /^deleted file /)) return [];
    if (file.binary && !isMedia(file)) return `${file.path} is binary`;
    const name = posix.basename(file.path);
    const isRenamed =
      hasHeader(file, /^(rename|copy) /) && file.names.some((old) => posix.basename(old) !== name);
    const steersInstall = name.toLowerCase() === "package.json" || namesSources(name) || isHook(name);
    return isRenamed && steersInstall
      ? `${file.path} comes from a file whose content the diff does not show`
      : [];
  });
  const all = [...diff.faults, ...inFiles];
  return all.length > 5 ? [...all.slice(0, 5), `and ${all.length - 5} more`] : all;
}
