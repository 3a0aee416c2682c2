import { randomBytes } from "node:crypto";
import type { Sandboxes } from "#lib/sandbox/sandbox.ts";
import { type Check, check } from "#lib/setup/check.ts";

const advice = "Until this works, nothing can be reproduced or proven. See docs/sandbox.md.";

export function checkSandbox(sandboxes: Sandboxes): Promise<Check> {
  return check("sandbox", advice, async () => {
    const name = `doctor-${randomBytes(4).toString("hex")}`;
    try {
      const sandbox = await sandboxes.create(name);
      const { code, stdout, stderr } = await sandbox.run({
        script: "git --version && node --version",
        timeoutMs: 30_000,
      });
      if (code !== 0) throw new Error(`git and node do not both run in a sandbox: ${stderr}`);
      return { status: "ok", hint: `It ran ${stdout.toString().trim().replace("\n", " and node ")}.` };
    } finally {
      await sandboxes.destroy(name);
    }
  });
}
