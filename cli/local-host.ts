/** What the commands that work on a local checkout share. They only ever read that checkout. */
import { randomBytes } from "node:crypto";
import { realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { printable } from "#lib/config/printable.ts";
import { parseSettings, type Settings, settingsPath } from "#lib/config/settings.ts";
import { localSandboxes } from "#lib/sandbox/local.ts";
import type { Host } from "#lib/workspace/types.ts";

export type Repository = {
  /** The folder that holds the repository's objects, which all of its work trees share. */
  gitDir: string;
  /** The full hash of a commit. `option` names the flag that gave the revision, for the error. */
  resolve(revision: string, option: string): Promise<string>;
  mergeBase(one: string, other: string): Promise<string>;
  settingsAt(commit: string): Promise<Settings>;
};

export async function openRepository(directory: string): Promise<Repository> {
  const isFolder = await stat(directory).then(
    (found) => found.isDirectory(),
    () => false,
  );
  if (!isFolder) throw new Error(`${directory} is not a folder. Give --repo the path of a git checkout.`);
  const git = (...args: string[]) => execa("git", ["-C", directory, ...args], { reject: false });

  const found = await git("rev-parse", "--path-format=absolute", "--git-common-dir");
  if (found.code === "ENOENT") throw new Error("git is not on PATH. Install it and try again.");
  if (found.failed) {
    const why = found.stderr.includes("not a git repository")
      ? "is not a git repository"
      : `cannot be read (${found.stderr})`;
    throw new Error(`${directory} ${why}. Give --repo the path of a git checkout.`);
  }
  const shallowHint = async () =>
    (await git("rev-parse", "--is-shallow-repository")).stdout === "true"
      ? " The clone is shallow: run `git fetch --unshallow`."
      : "";

  return {
    gitDir: await realpath(found.stdout),
    async resolve(revision, option) {
      const { failed, stdout } = await git(
        "rev-parse",
        "--verify",
        "--quiet",
        "--end-of-options",
        `${revision}^{commit}`,
      );
      if (failed)
        throw new Error(`${option} ${revision} is not a commit in ${directory}.${await shallowHint()}`);
      return stdout;
    },
    async mergeBase(one, other) {
      const { failed, stdout } = await git("merge-base", one, other);
      if (failed) throw new Error(`${one} and ${other} have no common ancestor.${await shallowHint()}`);
      return stdout;
    },
    async settingsAt(commit) {
      const { failed, stdout } = await git("cat-file", "blob", `${commit}:${settingsPath}`);
      return parseSettings(failed ? "" : stdout);
    },
  };
}

/** Apart from the server's, because any revision may fill it. */
export function cacheDirectory(): string {
  const { DOCKET_DATA_DIR, XDG_CACHE_HOME } = process.env;
  return DOCKET_DATA_DIR
    ? join(DOCKET_DATA_DIR, "cli")
    : join(XDG_CACHE_HOME || join(homedir(), ".cache"), "docket");
}

const exitCodes = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

/** Runs a job whose sandboxes all have names that start with `name`, and leaves none of them behind. */
export async function withLocalHost<Result>(
  repository: Pick<Repository, "gitDir">,
  job: (host: Host, name: string) => Promise<Result>,
): Promise<Result> {
  const local = localSandboxes(cacheDirectory());
  const name = `cli-${process.pid}-${randomBytes(4).toString("hex")}`;
  const never = new Promise<never>(() => {});
  let isStopping = false;
  let creations: Promise<unknown> = Promise.resolve();
  // A job rebuilds a sandbox that vanishes, so it must be held still while its sandboxes are destroyed.
  const create: typeof local.create = (...args) => {
    if (isStopping) return never;
    const created = local.create(...args);
    creations = Promise.allSettled([creations, created]);
    return created;
  };
  const cleanUp = async () => {
    isStopping = true;
    await creations;
    const names = (await local.list()).filter((other) => other.startsWith(name) || isAbandoned(other));
    await Promise.all(names.map(local.destroy));
  };

  let interruption: Promise<never> | undefined;
  const interrupt = (signal: keyof typeof exitCodes) => {
    interruption ??= cleanUp().then(() => process.exit(exitCodes[signal]));
  };
  for (const signal of Object.keys(exitCodes)) process.on(signal, interrupt);

  let last = "";
  const onProgress = (message: string) => {
    if (message !== last && !isStopping) console.error(printable(message));
    last = message;
  };
  const source = { key: repository.gitDir, url: repository.gitDir, isPublic: true };
  const memory = local.memory?.(source.key);
  try {
    return await job({ sandboxes: { ...local, create }, source, memory, waitMs: 60_000, onProgress }, name);
  } finally {
    await (interruption ?? cleanUp());
    for (const signal of Object.keys(exitCodes)) process.off(signal, interrupt);
  }
}

/** Whether a sandbox belongs to a command that was killed outright. */
function isAbandoned(sandbox: string): boolean {
  const pid = /^cli-(\d+)-/.exec(sandbox)?.[1];
  try {
    return pid !== undefined && !process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}
