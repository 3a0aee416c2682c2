import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { execa } from "execa";
import { printable } from "#lib/config/printable.ts";
import { startBisect, stepBisect } from "#lib/proof/bisect/bisect.ts";
import type { Bisect } from "#lib/proof/bisect/types.ts";
import { finish } from "#lib/workspace/workspace.ts";
import { openRepository, withLocalHost } from "./local-host.ts";

export type BisectOptions = {
  repo: string;
  good?: string;
  bad: string;
  run: string;
  add?: string[];
  install?: string;
  build?: string;
  env?: Record<string, string>;
  timeout?: number;
  json?: boolean;
};

export async function bisect(options: BisectOptions): Promise<number> {
  const repository = await openRepository(options.repo);
  const bad = await repository.resolve(options.bad, "--bad");
  const good = options.good === undefined ? undefined : await repository.resolve(options.good, "--good");
  const files = await Promise.all((options.add ?? []).map(readAdded));
  const settings = (await repository.settingsAt(bad)).project;
  const { install = settings.install, build = settings.build } = options;
  const project = { ...settings, install, build, env: { ...settings.env, ...options.env } };

  const result = await withLocalHost(repository, (host, name) => {
    const timeoutMs = options.timeout && options.timeout * 1000;
    const request = {
      name,
      good,
      bad,
      check: { run: options.run, files },
      fillsCache: true,
      project,
      timeoutMs,
    };
    return finish(startBisect(request), (state) => stepBisect(state, host));
  });
  const asJson = { ...result, skipped: result.skipped.map(({ commit }) => commit), skips: result.skipped };
  console.log(options.json ? JSON.stringify(asJson, null, 2) : printable(await asText(result, options.repo)));
  if (result.kind === "found") return 0;
  return result.kind === "bad-untestable" || result.kind === "good-untestable" ? 2 : 1;
}

async function readAdded(path: string) {
  const found = await stat(path).catch(() => undefined);
  if (!found?.isFile()) throw new Error(`--add ${path} is not a file.`);
  return {
    path: basename(path),
    base64: await readFile(path, "base64"),
    executable: (found.mode & 0o100) !== 0,
  };
}

async function asText({ kind, reason, culprit, candidates, skipped, steps, logTail }: Bisect, repo: string) {
  const section = (title: string, text: string) =>
    text ? [`${title}\n${text.replace(/^(?=.)/gm, "  ")}`] : [];
  const describe = async (commits: string[]) => {
    const args = ["-C", repo, "log", "--no-walk", "--no-show-signature", "--format=%H %as %s", "--stdin"];
    return commits.length > 0 ? (await execa("git", args, { input: commits.join("\n") })).stdout : "";
  };
  return [
    `${kind}: ${reason}`,
    ...section("First bad commit", await describe(culprit ? [culprit] : [])),
    ...section("Candidates", await describe(candidates)),
    ...section("Skipped", skipped.map(({ commit, cause }) => `${commit} ${cause}`).join("\n")),
    ...section("End of the log", logTail),
    `The check ran ${steps === 1 ? "once" : `${steps} times`}.`,
  ].join("\n\n");
}
