/**
 * The sandbox boundary. A sandbox is a named disk on which commands run, with its work tree as the
 * current directory. Sandboxes and commands are found by name, so any process can pick up where a
 * dead one stopped.
 */

/** The current directory of every command. */
export const workTree = "/sandbox/work";
/** `$HOME`. Like the work tree it is part of a snapshot; `/tmp` lasts as long as the sandbox. */
export const home = "/sandbox/home";
/** A read-only bare repository that holds the sandbox's commits and their ancestors. */
export const history = "/history";

/** A git repository that commits are fetched from. It holds a credential, so it is never stored. */
export type Source = {
  /** Names the repository's mirror and environments in the cache. */
  key: string;
  /** An http(s) URL or a local path. */
  url: string;
  /** The value of the `Authorization` header for fetches. It never enters a sandbox. */
  authorization?: () => Promise<string>;
  /** Whether installs may reach GitHub for git dependencies. */
  isPublic: boolean;
};

export type RegistryKind = "npm" | "pip" | "go";

export type Network = { registries: RegistryKind[]; hosts: string[]; downloads?: string | undefined };

export type SandboxSpec = {
  /** Full hashes of the commits to provide in `history`. */
  history?: { source: Source; commits: string[] };
  /** The snapshot that the disk starts as. Without one the work tree is empty. */
  from?: string;
  /** Set for every command. */
  env?: Record<string, string>;
  /** Folders that come before the machine's own on `PATH`. */
  path?: string[];
  /**
   * Lets detached commands reach those package registries and these hosts (`name` or `name:port`).
   * Sandboxes with the same `downloads` key may share one folder as `$XDG_CACHE_HOME`.
   */
  network?: Network;
};

export type Command = {
  /** Run by bash. Text from users or models goes in `args` or `stdin`, never in here. */
  script: string;
  /** The script's `$1`, `$2`, … */
  args?: string[];
  env?: Record<string, string>;
  stdin?: Uint8Array;
  timeoutMs: number;
  /** Past this size the middle of a stream is dropped. The default is 1 MiB. */
  maxOutputBytes?: number;
};

export type Finished = {
  code: number;
  timedOut: boolean;
  stdout: Buffer;
  stderr: Buffer;
  /** Whether output was dropped from either stream. */
  truncated: boolean;
  ms: number;
};

/** Versions by tool, with the `platform`, and the folders on `PATH` that select them. */
export type Toolchain = { versions: Record<string, string>; path: string[] };

/** Text by key, forgotten after an hour at the latest. */
export type Memory = {
  get(key: string): Promise<string | undefined>;
  set(key: string, value: string): Promise<void>;
};

export interface Sandbox {
  readonly name: string;
  /** Runs a short command, which dies with the caller. */
  run(command: Command): Promise<Finished>;
  /** Starts a detached command. It does nothing if the id was used, or the sandbox is gone. */
  start(id: string, command: Command): Promise<void>;
  /** Waits at most `ms`. `lost` means that it never started, or died without a result. */
  wait(id: string, ms: number): Promise<Finished | "running" | "lost">;
}

export interface Sandboxes {
  /** Replaces any sandbox of that name. Throws `SnapshotMissing` if `spec.from` is not in the cache. */
  create(name: string, spec?: SandboxSpec): Promise<Sandbox>;
  get(name: string): Promise<Sandbox | undefined>;
  /** The names of all sandboxes that exist. */
  list(): Promise<string[]>;
  /** Kills its commands and deletes its disk. Does nothing if there is no such sandbox. */
  destroy(name: string): Promise<void>;

  /** For each tool, a version in the wanted range, or else the default one, if any. */
  toolchain(wanted: Record<string, string>): Promise<Toolchain>;
  /** The commit of each of a repository's tags, by name. */
  tags(source: Source): Promise<Record<string, string>>;

  hasSnapshot(key: string): Promise<boolean>;
  /** Offers a sandbox to fill `key`. Names the one that does: the first offered that still exists. */
  claim(key: string, name: string): Promise<string>;
  /** Ends a sandbox, and keeps its disk as `key` unless that snapshot exists. */
  snapshot(name: string, key: string): Promise<void>;
  /** For the source of this key, where there is a disk to keep it on. */
  memory?(sourceKey: string): Memory;
  /** Deletes all that is cached for the source of this key. */
  forget(sourceKey: string): Promise<void>;
}

export class SnapshotMissing extends Error {}
