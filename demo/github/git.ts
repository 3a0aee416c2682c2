import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { devNull } from "node:os";
import { join, resolve } from "node:path";

export const NO_COMMIT = "0".repeat(40);

export interface TreeChange {
  path: string;
  mode: string;
  /** Null deletes the path. */
  sha: string | null;
}

export interface Signature {
  name: string;
  email: string;
  date?: string;
}

interface RunOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
}

/** The user's own git settings must not change what the stand-in does. */
export function gitEnvironment(extra: Record<string, string> = {}): NodeJS.ProcessEnv {
  const { PATH, NODE_ENV } = process.env;
  return { PATH, NODE_ENV, TZ: "UTC", GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1", ...extra };
}

/** Whether a command only reads objects that it names by their hashes, so that its answer cannot change. */
function isTimeless([command = "", ...args]: string[]): boolean {
  const names = args.filter((arg) => !arg.startsWith("-"));
  return (
    ["rev-parse", "log", "diff-tree", "merge-base", "ls-tree"].includes(command) &&
    names.length > 0 &&
    names.every((name) => /^[0-9a-f]{40}(\.\.[0-9a-f]{40}|\^\{\w+\}|:.*)?$/.test(name))
  );
}

/** A bare repository. Calls are synchronous, which makes each of the stand-in's actions atomic. */
export class Git {
  readonly directory: string;
  readonly #answers = new Map<string, SpawnSyncReturns<Buffer>>();

  constructor(directory: string, defaultBranch: string) {
    this.directory = resolve(directory);
    this.run(["init", "--bare", "--template=", `--initial-branch=${defaultBranch}`]);
  }

  #spawn(args: string[], { input, env }: RunOptions = {}) {
    const known = this.#answers.get(args.join("\0"));
    if (known) return known;
    const environment = gitEnvironment({ GIT_DIR: this.directory, GIT_LITERAL_PATHSPECS: "1", ...env });
    const result = spawnSync("git", args, {
      input,
      cwd: this.directory,
      env: environment,
      maxBuffer: 2 ** 30,
    });
    if (result.error) throw result.error;
    if (result.status === 0 && isTimeless(args)) this.#answers.set(args.join("\0"), result);
    return result;
  }

  bytes(args: string[], options?: RunOptions): Buffer {
    const { status, stdout, stderr } = this.#spawn(args, options);
    if (status !== 0) throw new Error(`git ${args[0]} failed: ${stderr}`);
    return stdout;
  }

  run(args: string[], options?: RunOptions): string {
    return this.bytes(args, options).toString().replace(/\n$/, "");
  }

  /** For commands whose failure is an answer. */
  ask(args: string[]): string | undefined {
    const { status, stdout } = this.#spawn(args);
    return status === 0 ? stdout.toString().trim() : undefined;
  }

  resolve(name: string, type: "commit" | "tree" | "blob" = "commit"): string | undefined {
    return this.ask(["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{${type}}`]);
  }

  /** The object at a path in a tree or commit. */
  at(tree: string, path: string): string | undefined {
    return this.ask(["rev-parse", "--verify", "--quiet", `${tree}:${path}`]);
  }

  ref(fullRef: string): string | undefined {
    return this.ask(["show-ref", "--verify", "--hash", "--", fullRef]);
  }

  refs(prefix: string): { ref: string; sha: string }[] {
    const lines = this.run(["for-each-ref", "--format=%(objectname) %(refname)"]).split("\n");
    const all = lines.map((line) => ({ ref: line.slice(41), sha: line.slice(0, 40) }));
    return all.filter(({ ref }) => ref.startsWith(prefix));
  }

  mergeBase(a: string, b: string): string | undefined {
    return this.ask(["merge-base", a, b]);
  }

  /** The tree that merging gives, unless there is a conflict. */
  mergeTree(a: string, b: string): string | undefined {
    const { status, stdout, stderr } = this.#spawn(["merge-tree", "--write-tree", a, b]);
    if (status !== 0 && status !== 1) throw new Error(`git merge-tree failed (it needs git 2.38): ${stderr}`);
    return status === 0 ? stdout.toString().trim() : undefined;
  }

  list(tree: string, flags: string[] = [], ...paths: string[]) {
    const lines = this.run(["ls-tree", "-z", "--long", ...flags, tree, "--", ...paths]).split("\0");
    return lines.filter(Boolean).map((line) => {
      const tab = line.indexOf("\t");
      const [mode = "", type = "", sha = "", size] = line.slice(0, tab).split(/ +/);
      return { path: line.slice(tab + 1), mode, type, sha, size: type === "blob" ? Number(size) : undefined };
    });
  }

  writeBlob(content: string | Uint8Array): string {
    return this.run(["hash-object", "-w", "--stdin"], { input: content });
  }

  writeTree(base: string | undefined, changes: TreeChange[]): string {
    const lines = changes.map(({ path, mode, sha }) => `${sha ? mode : 0} ${sha ?? NO_COMMIT}\t${path}\0`);
    return this.#stage((env) => {
      if (base) this.run(["read-tree", base], { env });
      this.run(["update-index", "-z", "--index-info"], { env, input: lines.join("") });
    });
  }

  importDirectory(directory: string): string {
    return this.#stage((env) => this.run([`--work-tree=${resolve(directory)}`, "add", "--all"], { env }));
  }

  #stage(fill: (env: Record<string, string>) => void): string {
    const env = { GIT_INDEX_FILE: join(this.directory, "staging") };
    try {
      fill(env);
      return this.run(["write-tree"], { env });
    } finally {
      rmSync(env.GIT_INDEX_FILE, { force: true });
    }
  }

  writeCommit(commit: {
    tree: string;
    parents: string[];
    message: string;
    author: Signature;
    committer?: Signature;
  }) {
    const as = (role: string, { name, email, date = "" }: Signature) => ({
      [`GIT_${role}_NAME`]: name,
      [`GIT_${role}_EMAIL`]: email,
      [`GIT_${role}_DATE`]: date,
    });
    const env = { ...as("AUTHOR", commit.author), ...as("COMMITTER", commit.committer ?? commit.author) };
    const parents = commit.parents.flatMap((parent) => ["-p", parent]);
    return this.run(["commit-tree", ...parents, commit.tree], { env, input: commit.message });
  }
}
