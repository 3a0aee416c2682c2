import type { Sandboxes } from "#lib/sandbox/sandbox.ts";

/** One bounded piece of a long job. `State` and `Result` are JSON, and a step may be repeated. */
export type Step<State, Result> = { done: false; state: State } | { done: true; result: Result };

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

/** What a step needs from the process that runs it. */
export type Host = {
  sandboxes: Sandboxes;
  source: Source;
  /** The longest that one step waits for a detached command before it returns its state. */
  waitMs: number;
  onProgress?: (message: string) => void;
};

export type WorkspaceRequest = {
  /** The sandbox's name. Helper sandboxes have names that start with it. */
  name: string;
  commit: string;
  /** Whether this install may fill the shared cache. */
  fillsCache: boolean;
  project: ProjectSettings;
};

export type WorkspaceResult =
  { kind: "ready"; notes: string[] } | { kind: "failed"; stage: "install" | "build"; logTail: string };

/** How to install, build and test a project. What is left out is found from the project's files. */
export type ProjectSettings = {
  install?: string | undefined;
  build?: string | undefined;
  test?: string | undefined;
  env?: Record<string, string> | undefined;
  /** Starts services inside the sandbox, before each run of tests. */
  services?: string | undefined;
  /** Versions by tool, such as `{ node: "22" }`. */
  toolchain?: Record<string, string> | undefined;
  /** Hosts that an install may reach, beside the package manager's own registry. */
  registries?: string[] | undefined;
  /** How much of the suite the control and suite rows run. */
  suite?: "all" | "packages" | "changed" | undefined;
};
