export type Limits = {
  /** For all of a command's processes together. */
  memoryBytes: number;
  processes: number;
  /** For any one file. */
  fileBytes: number;
};

// The kernel's limits are per process, and the one on processes does not bind root. A watcher beside
// the command adds them up. It needs no fork, since it matters most when none is possible.
const watcher = `
memory=$1 processes=$2; shift 2
echo 1000 2>/dev/null > /proc/self/oom_score_adj
stop() { echo "Docket stopped this command, because it used $1." >&2; kill -KILL -1; exit; }
( (
  exec 3<> <(:) >/dev/null
  page=$(/usr/bin/getconf PAGESIZE 2>/dev/null || echo 4096)
  while read -r -t 0.2 -u 3; [ $? -gt 128 ]; do
    all=(/proc/[0-9]*) pages=0
    (( \${#all[@]} <= processes )) || stop "more than $processes processes"
    for one in "\${all[@]}"; do
      read -r _ resident shared _ 2>/dev/null < "$one/statm" && (( pages += resident - shared ))
    done
    (( pages * page <= memory )) || stop "more than $(( memory >> 20 )) MiB of memory"
  done
) & )
exec "$@"
`;

/** The words that go before a program, inside the sandbox, to run it within the limits. */
export function limited({ memoryBytes, processes, fileBytes }: Limits): string[] {
  return [
    ...["/bin/bash", "--norc", "-c", watcher, "docket-limits", `${memoryBytes}`, `${processes}`],
    // In a session of its own, the command cannot signal the processes outside that watch over it.
    "/usr/bin/setsid",
    // The kernel counts threads as processes, and Node starts about ten.
    ...[
      "/usr/bin/prlimit",
      `--data=${memoryBytes}`,
      `--nproc=${processes * 8}`,
      `--fsize=${fileBytes}`,
      "--core=0",
    ],
  ];
}
