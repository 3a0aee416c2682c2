import type { Memory, Sandboxes, Source } from "#lib/sandbox/sandbox.ts";

export type { Source };

/** One bounded piece of a long job. `State` and `Result` are JSON, and a step may be repeated. */
export type Step<State, Result> = { done: false; state: State } | { done: true; result: Result };

/** What a step needs from the process that runs it. */
export type Host = {
  sandboxes: Sandboxes;
  source: Source;
  /** The longest that one step waits for a detached command before it returns its state. */
  waitMs: number;
  /** A binary git patch, for requests whose `changes` come from one. */
  patch?: () => Promise<Uint8Array>;
  /** Where a proof leaves its control for the next proof of the same base. */
  memory?: Memory | undefined;
  onProgress?: (message: string) => void;
};

/** What to lay over a commit. The changes are staged, and `HEAD` stays at the commit. */
export type Changes = {
  /** Another commit, or the host's patch. */
  from: { commit: string } | "patch";
  /** Only these files, by exact path; one that `from` lacks is deleted. By default, all that differ. */
  paths?: string[] | undefined;
  /** The commit that the patch was made against, if it is not the workspace's own. */
  patchBase?: string | undefined;
  /** Files to write last. */
  files?: { path: string; base64: string; executable?: boolean }[] | undefined;
};

/** The folders whose tests will run, and those in which the change under test touches files. */
export type Focus = { tested: string[]; changed: string[] };

export type WorkspaceRequest = {
  /** The sandbox's name. Helper sandboxes have names that start with it. */
  name: string;
  commit: string;
  changes?: Changes | undefined;
  /** Whether this install may fill the shared cache. */
  fillsCache: boolean;
  /** Workspaces with the same scope share the installs that may not fill it. By default, `name`. */
  scope?: string | undefined;
  /** Another workspace's `environment`, to use in place of an install that the cache does not have. */
  borrow?: string | undefined;
  /** A day, as YYYY-MM-DD. Where the project pins neither, Node and npm's packages are those of that day. */
  asOf?: string | undefined;
  /** Limits the build of a monorepo. */
  focus?: Focus | undefined;
  project: ProjectSettings;
};

/** Time inside the install and build commands. An install that came from the cache took none. */
export type WorkspaceTimings = { installMs: number; buildMs: number };

export type WorkspaceResult =
  | {
      kind: "ready";
      /** The hash of the commit's tree with the changes. */
      tree: string;
      /** The command that built this tree, to run again after an edit. */
      build: string | null;
      /** Names the installed dependencies. */
      environment: string;
      /** Whether they are another tree's, and so may not be the ones that this tree asks for. */
      isBorrowed: boolean;
      notes: string[];
      timings: WorkspaceTimings;
    }
  | { kind: "failed"; stage: "install" | "build"; logTail: string; timings: WorkspaceTimings };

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
