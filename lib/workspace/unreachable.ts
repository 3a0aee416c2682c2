/** Dependencies that an install goes on without, because they cannot be fetched. */
import type { Files } from "./lockfiles.ts";

type Package = { name?: string; resolved?: string } & {
  [group in "dependencies" | "devDependencies"]?: Record<string, string>;
};

/**
 * After a failed install, takes out the dev and workspace dependencies that cannot be fetched or that need
 * something which cannot, and prints a note. It runs in the sandbox, so it can use nothing else of this module.
 */
export function dropUnreachable(fs: Files, folders: string[], logs: string): void {
  const read = (file: string) => (fs.existsSync(file) ? fs.readFileSync(file, "utf8").trim() : "{}");
  const texts = fs.readdirSync(logs).map((name) => read(`${logs}/${name}`));
  const log = texts.join("\n").replace(/%2f/gi, "/");
  const find = (pattern: string) => [
    ...log.matchAll(new RegExp(pattern.replace(/NAME/g, "(?:@[\\w.-]+/)?[\\w.-]+"), "g")),
  ];
  const complaints = [
    "No matching version found for (NAME)@",
    'No version matching "[^"]*" found for specifier "(NAME)"',
    `Couldn't find (?:any versions for|package) "(NAME)`,
    " (NAME)@\\S+ (?:No candidates found|Package not found|The remote server failed)",
    "while installing the dependencies of (NAME)@",
    "(?:error 40[34]|FETCH_40[34]|error:|error Error:).*https?://\\S*?/(NAME)(?:/-/|:? |\\n)",
  ];
  const named = complaints.flatMap(find).map(([, name]) => name);
  const isCutOff = /tunnel failed|tunneling socket|ls-remote|codeload|jsr\.io|git (clone|fetch)/.test(log);
  const isElsewhere = (spec = "") =>
    isCutOff && /^(git|jsr:|\w[\w.-]*\/|http.*(\.git|jsr\.io))|@jsr\//.test(spec);

  // A package is known by its path in npm's lockfile, or else as NAME@VERSION in npm's log.
  const nameOf = (id: string) => id.replace(/^.*node_modules\/|(?!^)@[^/]*$/g, "");
  const needs = find("placeDep \\S+ (NAME@\\S*) \\w+ for: (NAME@\\S*)").map(([, id, user]) => [user, id]);
  // npm goes on to place a package that it could not fetch, with no version.
  const lost = new Set(find("placeDep \\S+ (NAME@) ").map(([, id = ""]) => id));
  const locked: Record<string, Package> = JSON.parse(read("package-lock.json")).packages || {};
  for (const [path, { resolved, dependencies = {} }] of Object.entries(locked)) {
    if (!path.includes("node_modules/")) continue;
    if (named.includes(nameOf(path)) || isElsewhere(resolved)) lost.add(path);
    for (const name of Object.keys(dependencies))
      needs.push([path, [`${path}/node_modules/${name}`, `node_modules/${name}`].find((id) => id in locked)]);
  }
  // A set's iterator also visits what is added on the way, which makes this transitive.
  for (const id of lost) for (const [user, needed] of needs) if (user && needed === id) lost.add(user);
  const lostNames = [...named, ...[...lost].map(nameOf)];

  const manifests = folders.map((folder): Package => JSON.parse(read(`${folder}/package.json`)));
  const isLost = (name: string, spec: string) =>
    !manifests.some((own) => own.name === name) &&
    (lostNames.includes(name) || isElsewhere(spec) || (isCutOff && name.startsWith("@jsr/")));
  const dropped = new Set<string>();
  for (const [index, manifest] of manifests.entries()) {
    // What one workspace needs must not keep the others from being tested.
    const isWorkspace = folders[index] !== ".";
    for (const group of [manifest.devDependencies || {}, (isWorkspace && manifest.dependencies) || {}]) {
      for (const [name, spec] of Object.entries(group)) {
        if (isLost(name, spec) && delete group[name]) dropped.add(name);
      }
    }
    fs.writeFileSync(`${folders[index]}/package.json`, JSON.stringify(manifest, null, 2));
  }
  if (dropped.size > 0)
    console.log(`Not installed, as dependencies that could not be fetched: ${[...dropped].join(", ")}.`);
}

/** The packages that a workspace's notes say are not installed. */
export const notInstalled = (notes: string[]) =>
  notes.flatMap((note) => /^Not installed, .*: (.*)\.$/.exec(note)?.[1]?.split(", ") ?? []);
