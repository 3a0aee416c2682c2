/** The command line that puts one command behind the boundary. */
import { join } from "node:path";
import type { Layout } from "./layout.ts";
import { type Limits, limited } from "./limits.ts";
import { isolation, type Machine } from "./machine.ts";
import { type Command, history, home, workTree } from "./sandbox.ts";

export type Place = { machine: Machine; limits: Limits; folder: string; layout: Layout };

const user = "1000";

/** The files of `/etc` that a sandbox has in place of the machine's. */
export const ownEtc = {
  passwd: `sandbox:x:${user}:${user}::${home}:/bin/bash\n`,
  group: `sandbox:x:${user}:\n`,
  hosts: "127.0.0.1 localhost sandbox\n::1 localhost\n",
};

/** `scratch` is an empty folder for this command alone. `extra` is more of bubblewrap's arguments. */
export function commandLine(place: Place, command: Command, scratch: string, extra: string[] = []) {
  const { machine, limits, folder, layout } = place;
  const disk = join(folder, "disk");
  const env = {
    HOME: home,
    USER: "sandbox",
    LANG: "C.UTF-8",
    PATH: [...layout.path, ...machine.path].join(":"),
    ...layout.env,
    ...command.env,
  };
  return [
    machine.bwrap,
    ...isolation,
    ...["--uid", user, "--gid", user, "--hostname", "sandbox"],
    ...["--proc", "/proc", "--dev", "/dev", "--bind", join(folder, "tmp"), "/tmp"],
    // Both would otherwise be memory that no limit counts.
    ...["--bind", join(folder, "tmp"), "/dev/shm", "--remount-ro", "/dev"],
    ...machine.mounts,
    ...Object.keys(ownEtc).flatMap((name) => ["--ro-bind", join(folder, name), `/etc/${name}`]),
    ...layout.layers.flatMap((snapshot) => ["--overlay-src", join(snapshot, "disk")]),
    ...(layout.layers.length > 0 ? ["--overlay", disk, scratch] : ["--bind", disk]),
    "/sandbox",
    ...(layout.mirror ? ["--ro-bind", layout.mirror, history] : []),
    ...extra,
    ...["--remount-ro", "/", "--chdir", workTree],
    ...Object.entries(env).flatMap(([name, value]) => ["--setenv", name, value]),
    "--",
    ...limited(limits),
    ...["/bin/bash", "--norc", "-c", command.script, "bash", ...(command.args ?? [])],
  ];
}
