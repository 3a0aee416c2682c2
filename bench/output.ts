/** Docket's memory and disk while a command prints 1 GB, against a command that prints 1 MB. */
import { execa } from "execa";
import { localSandboxes } from "#lib/sandbox/local.ts";
import { duration, inScratch, report, timed } from "./compare.ts";

const mebibytes = (bytes: number) => `${(bytes / 2 ** 20).toFixed(1)} MiB`;

await inScratch(async (scratch) => {
  const sandboxes = localSandboxes(scratch);
  const rows = [];
  // The peak only ever rises, so the runs that should cost least come first.
  for (const way of ["detached", "attached"]) {
    for (const size of ["1MB", "1GB", "4GB"]) {
      const sandbox = await sandboxes.create("bench");
      const command = {
        script: 'yes "a line of a noisy test" | head -c "$1"',
        args: [size],
        timeoutMs: 600_000,
      };
      const ms = await timed(async () => {
        if (way === "attached") return sandbox.run(command);
        await sandbox.start("noisy", command);
        return sandbox.wait("noisy", command.timeoutMs);
      });
      const { stdout: disk } = await execa("du", ["-sk", scratch], { reject: false });
      const peak = process.resourceUsage().maxRSS * 1024;
      rows.push([
        `${size}, ${way}`,
        mebibytes(peak),
        mebibytes(Number.parseInt(disk, 10) * 1024),
        duration(ms),
      ]);
    }
  }
  await sandboxes.destroy("bench");
  report(["Output", "Docket's peak memory", "On disk", "Time"], rows);
});
