/**
 * Repairs to a lockfile for the length of one install. Their source text runs inside the sandbox, on
 * whichever Node the project uses, so each must use nothing from outside its own body but `fs`.
 */
import { quote } from "./shell.ts";

export type Files = typeof import("node:fs");

export const inNode = <Args extends unknown[]>(work: (fs: Files, ...args: Args) => void, ...args: Args) =>
  `node -e ${quote(`(${work})(fs, ...${JSON.stringify(args)})`)}`;

/** A lockfile names whatever mirror its writer used. Its hashes still hold for this machine's registry. */
export function redirectLockfiles(fs: Files, lockfiles: string[], extraRegistries: string[]): void {
  const registry = `${process.env.npm_config_registry}`.replace(/\/?$/, "/");
  const configured = Object.keys(process.env).filter((name) => /^npm_config_.*registry$/.test(name));
  const allowed = [...configured.map((name) => `${process.env[name]}`), ...extraRegistries];
  const hosts = allowed.map((address) => address.replace(/^https?:\/\/|\/.*/g, ""));
  const tarball = /https?:\/\/([^/\s"']+)[^\s"'#,}]*?\.tgz(?:\?[^\s"'#,}]*)?/g;
  const inRegistry = /\/((?:@[^/]+\/)?[^/]+)\/(?:-|download)\/(?:@[^/]+\/)?([^/?]+)(?:\?.*)?$/;

  for (const file of lockfiles.filter((name) => !name.endsWith(".lockb") && fs.existsSync(name))) {
    const redirected = fs.readFileSync(file, "utf8").replace(tarball, (url, host: string) => {
      const [, name, base] = inRegistry.exec(url.replace(/%2f/gi, "/")) || [];
      return name && !hosts.includes(host) ? `${registry}${name}/-/${base}` : url;
    });
    fs.writeFileSync(file, redirected);
  }
}

type Entry = { resolved?: string; integrity?: string } & {
  [group in "dependencies" | "devDependencies" | "optionalDependencies"]?: Record<string, unknown>;
};

/**
 * After a failed install, leaves out the dependencies that are tarballs outside any registry, and
 * prints what it did. Most serve only a benchmark or the docs; a test that needs one fails on both sides.
 */
export function dropTarballs(fs: Files, lockfiles: string[], folders: string[]): void {
  const isOutside = (spec: unknown) =>
    typeof spec === "string" && /^https?:\/\//.test(spec) && !/\/-\/|\.git($|#)/.test(spec);
  const dropped = new Set<string>();
  const moved = new Set<string>();
  const prune = (entry: Entry) => {
    for (const group of [entry.dependencies, entry.devDependencies, entry.optionalDependencies]) {
      for (const [name, spec] of Object.entries(group || {})) {
        if (group && isOutside(spec) && delete group[name]) dropped.add(name);
      }
    }
  };
  const edit = <Content>(file: string, change: (content: Content) => void) => {
    const content: Content = JSON.parse(fs.readFileSync(file, "utf8"));
    change(content);
    fs.writeFileSync(file, JSON.stringify(content, null, 2));
  };

  for (const folder of folders) edit(`${folder}/package.json`, prune);
  for (const file of lockfiles.filter((name) => name.endsWith(".json") && fs.existsSync(name))) {
    edit<{ packages?: Record<string, Entry> }>(file, ({ packages = {} }) => {
      Object.values(packages).forEach(prune);
      for (const [path, entry] of Object.entries(packages)) {
        const name = path.replace(/^.*node_modules\//, "");
        if (!isOutside(entry.resolved)) continue;
        if (dropped.has(name)) delete packages[path];
        else if (delete entry.resolved && delete entry.integrity) moved.add(name);
      }
    });
  }
  const outside = "outside the registry that could not be fetched";
  if (dropped.size > 0) console.log(`Not installed, as tarballs ${outside}: ${[...dropped].join(", ")}.`);
  if (moved.size > 0)
    console.log(`Taken from the registry, in place of tarballs ${outside}: ${[...moved].join(", ")}.`);
}
