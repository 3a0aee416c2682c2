import { isUtf8 } from "node:buffer";
import { existsSync } from "node:fs";
import { verdictOf } from "#lib/cases/status.ts";
import { type Env, readEnv } from "#lib/config/env.ts";
import { printable } from "#lib/config/printable.ts";
import { parseSettings } from "#lib/config/settings.ts";
import { type Ended, type LocalCase, runCase, type Until } from "#lib/local/case.ts";
import { atCheckout, emptyForge } from "#lib/local/forge.ts";
import { checkPublishing, parseIssueName, readLiveIssue } from "#lib/local/live-issue.ts";
import { exitCodes, type Outcome, outcomeOf } from "#lib/local/outcome.ts";
import { type Overrides, withOverrides } from "#lib/local/overrides.ts";
import { readIssue } from "#lib/triage/issue-file.ts";
import { dollars, openCheckout, requireModels, say, withMachine } from "./local-case.ts";

export type RunOptions = Overrides & {
  repo?: string;
  issue: string;
  number?: number;
  until: Until;
  json?: boolean;
};

export async function run(options: RunOptions): Promise<number> {
  const env = readEnv();
  const local = await findCase(env, options);
  requireModels(env, options.until);
  const forge = withOverrides(local.forge, options);
  const { cloneUrl, settings } = await forge.describe();
  say(`This run can spend at most ${dollars(parseSettings(settings.toString()).budget.perCase)}.`);

  const ended = await withMachine(env, cloneUrl, (machine) =>
    runCase(machine, { ...local, forge }, options.until),
  );
  const outcome = outcomeOf(ended, options.apply);
  if (options.json) console.log(JSON.stringify(asJson(ended, outcome), null, 2));
  else printText(ended, outcome);
  if (options.json && exitCodes[outcome.kind] !== 0) say(headline(outcome));
  return exitCodes[outcome.kind];
}

async function findCase(env: Env, options: RunOptions): Promise<LocalCase> {
  const name = existsSync(options.issue) ? undefined : parseIssueName(options.issue, env);
  if (!name) {
    if (options.apply)
      throw new Error("--apply needs a repository to write to. Give --issue as owner/repo#N.");
    const { number = 1, title, body, author } = await readIssue(options.issue, options.number);
    const forge = atCheckout(emptyForge, await committedIn(options.repo ?? "."));
    return { forge, number, report: { title, body, author } };
  }

  const live = await readLiveIssue(env, name);
  const checkout = options.repo === undefined ? undefined : await committedIn(options.repo);
  if (!options.apply) return checkout ? { ...live, forge: atCheckout(live.forge, checkout) } : live;
  if (!live.canPush)
    throw new Error(`Your token cannot push to ${name.owner}/${name.repo}. Name your fork of it.`);
  if (options.until !== "triage") await checkPublishing(live, checkout?.commit, options.until);
  return live;
}

async function committedIn(directory: string) {
  const { checkout, isDirty } = await openCheckout(directory);
  if (await isDirty())
    say("The checkout has uncommitted changes. They are not used: the work starts from HEAD.");
  return checkout;
}

function asJson({ facts, candidate, unfinished, costUsd }: Ended, outcome: Outcome) {
  const triage = typeof facts.triage === "object" ? facts.triage : null;
  return {
    outcome: outcome.kind,
    message: outcome.message,
    detail: outcome.detail || null,
    verdict: verdictOf(facts),
    summary: candidate?.summary ?? triage?.summary ?? null,
    patch: candidate?.patch.toString() ?? null,
    // A JSON string cannot hold a file in another encoding.
    patchBase64: candidate && !isUtf8(candidate.patch) ? candidate.patch.toString("base64") : undefined,
    unfinishedPatch: unfinished?.toString() ?? null,
    testFiles: candidate?.proof?.testFiles ?? [],
    filesChanged: candidate?.paths ?? [],
    base: facts.run?.base?.commit ?? null,
    costUsd,
    branch: facts.run?.head?.branch ?? null,
    pullRequest: facts.run?.pull?.number ?? null,
    pullRequestUrl: facts.run?.pull?.url ?? null,
    triage,
    proof: candidate?.proof ?? null,
  };
}

/** Outside text is always set in, so that `git apply` takes none of it for a part of the patch. */
const indent = (text: string) =>
  printable(text)
    .trim()
    .replace(/^(?=.)/gm, "  ");

const headline = ({ kind, message, detail }: Outcome) =>
  `${kind}: ${message}${detail ? `\n${indent(detail)}` : ""}`;

function printText({ facts, candidate, unfinished, costUsd }: Ended, outcome: Outcome): void {
  const { triage } = facts;
  const proof = candidate?.proof;
  const failures = proof?.failedBefore.slice(0, 5).map(({ test, message }) => {
    const lines = message.split("\n").filter((line) => line.trim() && !/^\s*at /.test(line));
    return `${test}\n${indent(lines.slice(0, 8).join("\n"))}`;
  });
  const sections = {
    Triage: typeof triage === "object" && `${triage.kind}, ${triage.severity} severity. ${triage.summary}`,
    Cause: candidate?.summary,
    Fix: candidate?.change?.fix,
    Proof: proof && [`${proof.verdict}: ${proof.reason}`, ...proof.notes, proof.logTail ?? ""].join("\n"),
    "Failed without the fix": failures?.join("\n"),
    "To repeat": proof?.repeat,
    Cost: dollars(costUsd),
  };
  const shown = Object.entries(sections).flatMap(([title, text]) =>
    text ? [`${title}\n${indent(text)}`] : [],
  );
  console.log([printable(headline(outcome)), ...shown].join("\n\n"));

  const patch = unfinished ?? candidate?.patch;
  if (!patch) return;
  console.log(unfinished ? "\nThe author's last edits, which no proof has seen" : "\nPatch");
  // A file or a pipe gets the exact bytes, or the patch would not apply.
  process.stdout.write(process.stdout.isTTY ? printable(patch.toString()) : patch);
}
