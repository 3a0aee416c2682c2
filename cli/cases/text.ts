/** Cases for a terminal. Outside text is kept to one line or set off by a bar, so it cannot pose as Docket's. */
import { cut } from "#lib/messages/markdown.ts";
import { visible } from "#lib/screen/visible.ts";
import type { CaseView } from "#lib/views/case.ts";
import { ago, dollars } from "#lib/views/figures.ts";
import type { CaseSummary } from "#lib/views/summary.ts";
import type { Turn } from "#lib/views/transcript.ts";
import type { Sent } from "./client.ts";
import type { Item } from "./stream.ts";

const oneLine = (text: string, length = 200) => cut(text.trim().replace(/\s*[\r\n]\s*/g, " ⏎ "), length);
const quoted = (text: string) =>
  visible(text)
    .trim()
    .split("\n")
    .map((line) => `  │ ${line}`);

function columns(rows: string[][]): string[] {
  const width = (place: number) => Math.max(...rows.map((row) => row[place]?.length ?? 0));
  const widths = rows[0]?.map((_, place) => width(place)) ?? [];
  return rows.map((row) =>
    row
      .map((cell, place) => cell.padEnd(widths[place] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

export function listLines(cases: Sent<CaseSummary>[]): string[] {
  if (cases.length === 0) return ["No case matches."];
  return columns([
    ["ID", "ISSUE", "STATUS", "VERDICT", "SINCE", "TITLE"],
    ...cases.map(({ id, repo, number, statusWords, verdict, since, title }) => [
      String(id),
      `${repo}#${number}`,
      statusWords,
      verdict ?? "-",
      ago(new Date(since)),
      oneLine(title, 80),
    ]),
  ]);
}

export function caseLines(view: Sent<CaseView>, site: string): string[] {
  const { decision, report, costs, readiness, plan } = view;
  const proof = view.head?.proof ?? view.candidate?.proof;
  const detail = decision.handOff?.detail || decision.question;
  const facts = {
    Status: `${view.statusWords}, ${ago(new Date(view.since))}`,
    "Waits for": decision.waitsFor,
    Verdict: view.verdict,
    "Pull request": view.pullRequestUrl,
    Cost: `${dollars(costs.usd, costs.estimated)} of ${dollars(view.budgetUsd)}`,
    Actions: decision.actions.join(", "),
    "Report hash": decision.actions.includes("approve") && decision.reportHash,
    Console: `${site}/console/cases/${view.id}`,
  };
  const part = (title: string, lines: string[] = []) => (lines.length ? ["", title, ...lines] : []);
  const runs = proof?.runs.map(({ row, passed, failed, command }) => [
    ` `,
    row,
    `${passed} passed`,
    `${failed} failed`,
    oneLine(command),
  ]);
  return [
    `${view.repo}#${view.number}  ${oneLine(visible(view.title), Infinity)}`,
    ...columns(Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value]] : []))),
    ...part("The author or Docket said", detail ? quoted(detail) : []),
    ...part(`Report, by ${report.author}`, quoted(report.body || "No description.")),
    ...part(
      "Plan",
      plan.map(({ text, done }) => `  [${done ? "x" : " "}] ${oneLine(text)}`),
    ),
    ...part(`Proof: ${proof?.reason}`, columns(runs ?? [])),
    ...part(
      "Readiness",
      readiness?.conditions.map(({ state, words }) => `  ${state.padEnd(8)}${words}`),
    ),
  ];
}

export function itemLines(item: Item): string[] {
  if (item.kind === "status") return [`== ${item.statusWords}${item.verdict ? ` (${item.verdict})` : ""}`];
  const lines =
    item.kind === "event"
      ? [oneLine(item.words)]
      : [...item.turns.map(turnLine), ...item.results.map((result) => `    → ${oneLine(result, 120)}`)];
  return lines.map((line) => `${new Date(item.at).toTimeString().slice(0, 8)}  ${line}`);
}

function turnLine(turn: Turn): string {
  if (turn.kind === "called") return `  $ ${oneLine(`${turn.tool} ${turn.input[0]?.value ?? ""}`, 120)}`;
  return `  > ${oneLine(`${turn.from}: ${turn.passages.map(({ text }) => text).join(" ")}`)}`;
}
