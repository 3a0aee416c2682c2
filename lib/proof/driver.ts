/** One detached command that makes all the starts of a trial and prints a line for each. */
import { gunzipSync } from "node:zlib";
import type { Command } from "#lib/sandbox/sandbox.ts";

export type JobOutput = { report: string; log: string; code: number; timedOut: boolean; ms: number };

const maxReportBytes = 32 * 1024 * 1024;
const maxTrialBytes = 4 * maxReportBytes;

const script = String.raw`
limit=$1 services=$2 prepare=$3 services_failed=$4 idle_limit=$5
shift 5
dir=$(mktemp -d)
cat > "$dir/jobs"
export DOCKET_REPORT=$dir/report DOCKET_HELPER=$dir/helper.cjs
# A test that installs a package would otherwise wait a minute between tries, with no network.
export npm_config_fetch_retries=0

# A service stays up for as long as this script does.
if ! timeout -s KILL --foreground "$limit" bash -ec "$services" > "$dir/setup" 2>&1 </dev/null; then
  tail -c 4000 "$dir/setup" >&2
  exit "$services_failed"
fi
PATH=$PWD/node_modules/.bin:$PATH timeout -s KILL "$limit" bash -c "$prepare" > "$dir/setup" 2>&1 </dev/null
cat -- "$@" </dev/null 2>/dev/null | sha256sum

# Ends a job once nothing here has reported, or used a hundredth of a core, for the idle limit.
end_if_idle() {
  local step=$(((idle_limit + 2) / 3)) used=0 now quiet=0 sizes said
  while read -r -t "$step" <> <(:); (( $? > 128 )); do
    now=$(cat /proc/[0-9]*/stat | awk '{ sub(/.*\) /, ""); ticks += $12 + $13 + $14 + $15 } END { print ticks + 0 }')
    sizes=$(stat -c %s "$DOCKET_REPORT" "$dir/out")
    [ "$sizes" = "$said" ] || quiet=-1 said=$sizes
    (( quiet = now >= used && now - used <= step + 2 ? quiet + 1 : 0, used = now, quiet < 3 )) && continue
    touch "$dir/idle"
    kill -KILL -- "-$1"
  done
}

skipped=0
while read -r -d '' tag && read -r -d '' replaces && IFS= read -r -d '' helper && IFS= read -r -d '' job; do
  (( skipped-- <= 0 )) || continue
  rm -f "$DOCKET_REPORT" "$dir/idle"
  printf %s "$helper" > "$DOCKET_HELPER"
  started=$(date +%s%3N)
  timeout -s KILL "$limit" bash -c "$job" > "$dir/out" 2> "$dir/err" </dev/null &
  group=$!
  end_if_idle "$group" &>/dev/null </dev/null &
  wait "$group" 2>/dev/null
  code=$? ms=$(($(date +%s%3N) - started))
  kill -- $! 2>/dev/null
  kill -KILL -- "-$group" 2>/dev/null
  (( replaces == 0 || code == 0 )) || continue
  [ ! -e "$dir/idle" ] || code=idle
  skipped=$replaces
  [ -s "$DOCKET_REPORT" ] && report=$DOCKET_REPORT || report=$dir/out
  # A report on standard output ends with its summary, however much the tests printed before it.
  size=$(stat -c %s "$report")
  echo "$tag $code $ms" "$(
    if [ "$size" -le ${maxReportBytes} ] || [ "$report" = "$DOCKET_REPORT" ]; then cat "$report"
    else grep -aE '^ *(TAP version|# |(not )?ok |1\.\.|\{"Time")' "$report"; fi | head -c ${maxReportBytes + 1} | gzip -1 | base64 -w0
  )" "$({ tail -c 3000 "$dir/out"; tail -c 3000 "$dir/err"; } | base64 -w0)"
done < "$dir/jobs"
`;

export const servicesFailed = 97;

/** A job that `replaces` some of the next ones does so if it exits 0, and else is forgotten. */
export type DriverJob = { tag: string; replaces?: number; helper: string; script: string };

export function driverCommand(
  jobs: DriverJob[],
  setup: { services: string; prepare: string; testFiles: string[] },
  { limitMs, idleMs }: { limitMs: number; idleMs: number },
): Command {
  const fields = jobs.flatMap(({ tag, replaces = 0, helper, script }) => [
    Buffer.from(tag).toString("base64"),
    replaces,
    helper,
    script,
  ]);
  return {
    script,
    args: [
      `${limitMs / 1000}`,
      setup.services,
      setup.prepare,
      `${servicesFailed}`,
      `${Math.ceil(idleMs / 1000)}`,
      ...setup.testFiles,
    ],
    stdin: Buffer.from(fields.map((field) => `${field}\0`).join("")),
    // The limit is for each start; this one only ends a trial in which start after start hangs.
    timeoutMs: 3 * limitMs + jobs.length * 2000 + 10_000,
    maxOutputBytes: 2 * maxReportBytes,
  };
}

/** `digest` is that of the test files when the first job started. Reports past the limits give nothing. */
export function readDriver(stdout: Buffer, limitMs: number) {
  const decode = (field = "") => Buffer.from(field, "base64");
  const [digest, ...lines] = stdout.toString().split("\n").slice(0, -1);
  let room = maxTrialBytes;
  const outputs: (JobOutput & { tag: string })[] = [];
  for (const line of lines) {
    const [tag, code, ms, report, log] = line.split(" ");
    const timedOut = code === "idle" || (code === "137" && Number(ms) >= limitMs);
    const bytes = gunzipSync(decode(report), { maxOutputLength: maxReportBytes + 1 });
    room -= bytes.length;
    // Part of a report would pass for all of it. A hang fails whatever its report says.
    if (room < 0 || (bytes.length > maxReportBytes && !timedOut)) return undefined;
    outputs.push({
      tag: decode(tag).toString(),
      code: timedOut ? 137 : Number(code),
      ms: Number(ms),
      timedOut,
      report: bytes.toString(),
      log: decode(log).toString(),
    });
  }
  return { digest, outputs };
}
