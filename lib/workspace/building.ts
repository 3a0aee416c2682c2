/** Builds one tree, offline, on top of its environment. The result is kept for that tree alone. */
import { home } from "#lib/sandbox/sandbox.ts";
import type { Plan } from "./plan.ts";
import { quote } from "./shell.ts";
import { hideLeftovers } from "./tree.ts";

export const notesFile = `${home}/.docket-notes`;

/** Defines `note`, which adds a line to the notes of every workspace that starts from this disk. */
export const defineNote = `note() { echo "$1" >> ${notesFile}; }`;

/**
 * A build that also formats the source has its edits undone. The other files that it changed are
 * built files that the project commits: the tests need the new ones, and no patch should hold them.
 */
const settleChanges = `
git diff-files -z --name-only -- ':(glob)**/src/**' ':(glob)**/test*/**' ':(glob)**/package.json' | git checkout-index -z --force --stdin
git diff -z --name-only > /tmp/docket.changed
if [ -s /tmp/docket.changed ]; then
  git update-index -z --assume-unchanged --stdin < /tmp/docket.changed
  note "The build changed files that are in git, and those changes are left out of any patch: $(head -z -n 5 /tmp/docket.changed | xargs -0)"
fi
`;

export function buildScript({ hooks, build }: Plan): string {
  const run = (command: string) => `PATH=$project_path bash -ec ${quote(command)} 2>&1 </dev/null`;
  return [
    `${defineNote}; export -f note`,
    // npm would otherwise wait minutes for a registry that a build cannot reach.
    "export npm_config_offline=true",
    ...hooks.map((hook) => `${run(hook)} || note ${quote(`"${hook}" failed. It ran with no network.`)}`),
    build ? run(build) : "",
    settleChanges,
    hideLeftovers,
  ].join("\n");
}
