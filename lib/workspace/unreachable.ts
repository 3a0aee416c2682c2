/** Dependencies that an install goes on without, because they cannot be fetched. */
import type { Files } from "./lockfiles.ts";

type Groups = {
  [group in "dependencies" | "devDependencies" | "optionalDependencies"]?: Record<string, string>;
};

/**
 * After a failed install, takes out the dev dependencies that cannot be fetched or that need something
 * which cannot, and prints a note. It runs in the sandbox, so it can use nothing else of this module.
 */
export function dropUnreachable(fs: Files, folders: string[], logs: string): void {
  const log = fs
    .readdirSync(logs)
    .map((name) => fs.readFileSync(`${logs}/${name}`, "utf8"))
    .join("\n")
    .replace(/%2f/gi, "/");
  const json = (file: string) =>
    JSON.parse(fs.existsSync(file) ? fs.readFileSync(file, "utf8").trim() : "{}");
  const find = (pattern: string) => [
    ...log.matchAll(new RegExp(pattern.replace(/NAME/g, "((?:@[\\w.-]+/)?[\\w.-]+)"), "g")),
  ];

  const complaints = [
    "No matching version found for NAME@",
    'No version matching "[^"]*" found for specifier "NAME"',
    `Couldn't find (?:any versions for|package) "NAME`,
    "NAME@\\S+ (?:No candidates found|Package not found|The remote server failed)",
    "while installing the dependencies of NAME@",
    "(?:error 40[34]|FETCH_40[34]|error:|[Ee]rror Error:).*https?://\\S*?/NAME(?:/-/\\S+|:? |\\n)",
    // npm goes on to place a package that it could not fetch, with no version.
    "placeDep \\S+ NAME@ ",
  ];
  const lost = new Set(complaints.flatMap(find).map((match) => match[1]));
  const needs = find("placeDep \\S+ NAME@\\S* \\w+ for: NAME@").map((match) => [match[2], match[1]]);

  const isElsewhere = (spec = "") =>
    /^(git|jsr:|bitbucket:|gist:|npm:@jsr\/|\w[\w.-]*\/|http.*\.git)/.test(spec);
  const isCutOff = /tunnel failed|tunneling socket|ls-remote|codeload|jsr\.io|git (clone|fetch)/.test(log);
  const locked: Record<string, Groups & { resolved?: string }> = json("package-lock.json").packages || {};
  for (const [path, entry] of Object.entries(locked).filter(([path]) => path.includes("node_modules/"))) {
    const name = path.replace(/^.*node_modules\//, "");
    if (isCutOff && /^git|jsr\.io/.test(entry.resolved || "")) lost.add(name);
    for (const needed of Object.keys(entry.dependencies || {})) needs.push([name, needed]);
  }
  // A set's iterator also visits what is added on the way, which makes this transitive.
  for (const name of lost) for (const [user, needed] of needs) if (needed === name) lost.add(user);

  const dropped = new Set<string>();
  for (const file of folders.map((folder) => `${folder}/package.json`)) {
    const manifest: Groups = json(file);
    const group = manifest.devDependencies || {};
    for (const [name, spec] of Object.entries(group)) {
      const isLost = lost.has(name) || (isCutOff && (isElsewhere(spec) || name.startsWith("@jsr/")));
      if (isLost && delete group[name]) dropped.add(name);
    }
    fs.writeFileSync(file, JSON.stringify(manifest, null, 2));
  }
  if (dropped.size > 0)
    console.log(`Not installed, as dev dependencies that could not be fetched: ${[...dropped].join(", ")}.`);
}

/** The packages that a workspace's notes say are not installed. */
export const notInstalled = (notes: string[]) =>
  notes.flatMap((note) => /^Not installed, .*: (.*)\.$/.exec(note)?.[1]?.split(", ") ?? []);
