/**
 * The scripts that run as root on a Vercel machine. A project's command does not: it gets namespaces of
 * its own, a read-only root and no way to `sudo`, so that it meets the same rules as in the local sandbox.
 */
import { history, home, workTree } from "../sandbox.ts";

const user = 1000;
const state = "/var/lib/docket";

export const folderOf = (id: string) => `${state}/commands/${id}`;

export const prepareDisk = `
set -e
mkdir -p ${workTree} ${home} ${history} ${state}/commands ${state}/tmp
chown ${user}:${user} ${workTree} ${home} ${state}/tmp
`;

export const clearScratch = `rm -rf ${state}`;

/** What an install needs of the machine's own environment: its proxy, authorities and registries. */
const networkSettings = "_proxy$|_CA_|_CERT|_CAINFO$|^npm_config_|^PIP_|^GOPROXY$";

// This is the first process of its namespace, so all others end when it does.
export const confine = `
set -e
folder=$1 online=$2
mapfile -d '' line < "$folder/line"
line[0]+=$PATH settings=()
if [ -n "$online" ]; then
  for name in $(compgen -e | grep -iE '${networkSettings}'); do settings+=("$name=\${!name}"); done
else
  ip link set lo up
fi
mount --bind /sandbox /sandbox
mount --bind ${state}/tmp /tmp
mount -t tmpfs -o ro none ${state}
# The socket of Vercel's agent is here, on a mount of its own that belongs to this same user.
[ ! -d /run/vercel ] || mount -t tmpfs -o ro none /run/vercel
mount -o remount,bind,ro /
cd ${workTree}
# Only the owner of a pipe can open it again, as a write to /dev/stderr does.
chown ${user} /proc/self/fd/1 /proc/self/fd/2
# The stand-in's machines are user namespaces, in which groups cannot change.
groups=--clear-groups; [ "$(< /proc/self/setgroups)" = allow ] || groups=--keep-groups
exec 3>&2 2>/dev/null
setpriv --reuid=${user} --regid=${user} $groups --inh-caps=-all --bounding-set=-all --no-new-privs \\
  env -i -- "\${settings[@]}" "\${line[@]}" 2>&3 3>&- || exit
`;

/**
 * Claims the folder with a rename, so that an id runs once, and prints a line when that is settled. It
 * holds the folder's lock while it lives. The result is a line of numbers, then the output that was kept.
 */
export const supervise = `
confine=$1 upload=$2 folder=$3 online=$4 seconds=$5 head=$6 tail=$7 limit=$8
draft=$(mktemp -d "$folder.XXXXXX") && chmod 755 "$draft" && exec 9> "$draft/lock" && flock 9 || exit
if ! { mv "$upload"/* "$draft" && mv -T "$draft" "$folder"; } 2>/dev/null; then
  rm -rf "$draft" "$upload"; [ -d "$folder" ] && echo started; exit
fi
rmdir "$upload"; cd "$folder"; echo started
exec >/dev/null 2>&1
# Ubuntu's head is not GNU's, and may read more of a pipe than it prints. So each end has its own copy.
keep() {
  mkfifo "$1.pipe"; { head -c "$head" > "$1.head"; cat; } < "$1.pipe" > /dev/null &
  tee "$1.pipe" | tail -c "+$(( head + 1 ))" | tail -c "$tail" > "$1.tail"; wait
}
offline=--net; [ -z "$online" ] || offline=
began=$EPOCHREALTIME
{ { timeout --foreground --signal=KILL "$seconds" unshare --pid --mount-proc --kill-child $offline \\
    bash --norc -c "$confine" docket "$folder" "$online" < stdin 2>&1 >&3 3>&- 9>&-; echo $? > code; } | keep stderr; } 3>&1 | keep stdout
parts=(std{out,err}.{head,tail})
{ echo "$(< code) $began $EPOCHREALTIME $seconds $limit" $(stat -c %s "\${parts[@]}"); cat "\${parts[@]}"; } > ending
rm stdin line "\${parts[@]}"; mv ending result
`;

export const stillRunning = 75;

/** Ends when the supervisor has, or with `stillRunning` after `$2` seconds. */
export const awaitEnd = `[ ! -e "$1/lock" ] || flock --shared --conflict-exit-code ${stillRunning} --wait "$2" "$1/lock" true`;
