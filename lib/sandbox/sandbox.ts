/**
 * The sandbox boundary. A sandbox is a named disk on which commands run, with its work tree as the
 * current directory. Sandboxes and commands are found by name, so any process can pick up where a
 * dead one stopped.
 */

export type Command = {
  /** Run by bash. Text from users or models goes in `args` or `stdin`, never in here. */
  script: string;
  /** The script's `$1`, `$2`, … */
  args?: string[];
  env?: Record<string, string>;
  stdin?: Uint8Array;
  timeoutMs: number;
  /** Past this size the middle of a stream is dropped. */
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

export interface Sandbox {
  readonly name: string;
  /** Runs a short command, which dies with the caller. */
  run(command: Command): Promise<Finished>;
  /** Starts a detached command. A second start with the same id does nothing. */
  start(id: string, command: Command): Promise<void>;
  /** Waits at most `ms`. `lost` means that it never started, or died without a result. */
  wait(id: string, ms: number): Promise<Finished | "running" | "lost">;
}

export interface Sandboxes {
  get(name: string): Promise<Sandbox | undefined>;
  /** The names of all sandboxes that exist. */
  list(): Promise<string[]>;
  /** Kills its commands and deletes its disk. Does nothing if there is no such sandbox. */
  destroy(name: string): Promise<void>;
}
