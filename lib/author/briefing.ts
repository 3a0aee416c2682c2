import type { Settings } from "#lib/config/settings.ts";
import type { Sandbox } from "#lib/sandbox/sandbox.ts";
import { fromDocket } from "./inbox.ts";
import type { NewEntry } from "./transcript.ts";

export type Brief = {
  repository: string;
  branch: string;
  settings: Settings;
  build: string | null;
  /** The tests of an earlier run's reproduction. */
  earlierPatch?: string | undefined;
};

const look = `
echo "Top-level files: $(git ls-tree --name-only HEAD | head -80 | paste -sd ' ')"
for guide in AGENTS.md CONTRIBUTING.md .github/CONTRIBUTING.md docs/CONTRIBUTING.md CONTRIBUTING; do
  [ -f $guide ] && printf '\\nThe repository has this guide, %s. Follow it.\\n\\n' $guide && head -c 16000 $guide && break
done`;

/** The first message of a run: where the author is, and the repository's own rules. */
export async function briefing(sandbox: Sandbox, brief: Brief): Promise<NewEntry> {
  const { stdout } = await sandbox.run({ script: look, timeoutMs: 30_000 });
  const { project, instructions, changeset, protectedPaths, connectors } = brief.settings;
  const parts = [
    `You are in ${brief.repository}, on ${brief.branch}, with its dependencies installed.`,
    brief.build && `Tests use built files. After a change to the source, run: ${brief.build}`,
    project.test && `Tests run with: ${project.test}`,
    project.services && `Tests need services. Start them in the same command, with: ${project.services}`,
    changeset && `A fix must also add or change a file that matches ${changeset}.`,
    protectedPaths.length > 0 && `These paths are protected too: ${protectedPaths.join(", ")}`,
    connectors.length > 0 &&
      `Connectors: ${connectors.join(", ")}. They are private: once you read one, all that you publish waits for a maintainer.`,
    instructions && `The maintainers' instructions:\n${instructions}`,
    brief.earlierPatch &&
      `An earlier run reproduced the bug with this patch, which is not applied:\n${brief.earlierPatch}`,
    stdout.toString().trim(),
  ];
  return { message: fromDocket(parts.filter(Boolean).join("\n\n")), mark: "pinned" };
}
