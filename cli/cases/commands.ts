import { statuses } from "#lib/cases/status.ts";
import { printable } from "#lib/config/printable.ts";
import type { CaseView } from "#lib/views/case.ts";
import { addressOf } from "#lib/views/query.ts";
import type { RepositorySummary } from "#lib/views/repository.ts";
import type { CaseSummary } from "#lib/views/summary.ts";
import { type Client, connect, Refused } from "./client.ts";
import { caseNamed, issueNamed } from "./names.ts";
import { followCase } from "./stream.ts";
import { caseLines, itemLines, listLines } from "./text.ts";

type Options = { url: string; json?: boolean };

/** JSON leaves some controls as they are, and spelled out they still parse to the same text. */
function print({ json }: Options, data: object, lines: () => string[]): void {
  const spelled = (control: string) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
  if (json) console.log(JSON.stringify(data).replace(/[\p{Cc}\p{Bidi_Control}]/gu, spelled));
  else for (const line of lines()) console.log(printable(line));
}

/** An action that does not apply is no bad usage, so it exits 1. */
async function act<T>(client: Client, options: Options, path: string, fields?: object) {
  try {
    const answer = await client.post<T>(path, fields);
    print(options, answer, () => [answer.message]);
    return answer;
  } catch (error) {
    if (!(error instanceof Refused && error.status === 409)) throw error;
    console.error(`docket: ${printable(error.message)}`);
    process.exitCode = 1;
  }
}

export async function list(
  options: Options & { repo?: string; group?: string; search?: string; page?: string },
) {
  const { url, repo, group, search: q, page } = options;
  const path = addressOf("cases", { repo, group, q, page });
  const answer = await connect(url).get<{ cases: CaseSummary[]; incomplete: boolean }>(path);
  if (answer.incomplete)
    console.error("GitHub did not answer a permission check, so some cases may be missing.");
  print(options, answer, () => listLines(answer.cases));
}

export async function show(name: string, options: Options) {
  const client = connect(options.url);
  const view = await client.get<CaseView>(`cases/${await caseNamed(client, name)}`);
  print(options, view, () => caseLines(view, client.site));
}

export async function start(name: string, options: Options & { goal: string; follow?: boolean }) {
  const { repo, number: issue } = issueNamed(name);
  const client = connect(options.url);
  const served = await client.get<{ repositories: RepositorySummary[] }>(addressOf("repositories", { repo }));
  const [found] = served.repositories;
  if (!found) throw new Error(`Docket does not serve ${repo}, or you cannot write to it.`);
  if (found.pausedBy) console.error(`${found.pausedBy} paused ${repo}, so work begins when it is resumed.`);
  const path = `repositories/${found.id}/cases`;
  const started = await act<{ caseId: number }>(client, options, path, { issue, goal: options.goal });
  if (started && options.follow) await follow(String(started.caseId), options);
}

export async function follow(name: string, options: Options & { untilDone?: boolean }) {
  // A reader such as `head` has seen enough.
  process.stdout.once("error", () => process.exit());
  const client = connect(options.url);
  for await (const item of followCase(client, await caseNamed(client, name))) {
    print(options, item, () => itemLines(item));
    if (item.kind !== "status") continue;
    const standing = statuses[item.status];
    if (!("actor" in standing)) return;
    if (!options.untilDone && ["maintainer", "reporter"].includes(standing.actor)) return;
  }
}

export async function approve(name: string, options: Options & { reportHash?: string }) {
  const client = connect(options.url);
  await act(client, options, `cases/${await caseNamed(client, name)}/approve`, {
    reportHash: options.reportHash,
  });
}

export async function cancel(name: string, options: Options) {
  const client = connect(options.url);
  await act(client, options, `cases/${await caseNamed(client, name)}/cancel`);
}
