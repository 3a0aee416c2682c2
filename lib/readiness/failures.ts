/** Whose fault a failed check is: the change's, or the machinery's. */
import { stripVTControlCharacters } from "node:util";
import { ifRefused } from "#lib/github/client.ts";
import type { Forge } from "#lib/github/forge.ts";
import type { Result } from "./checks.ts";

export type Diagnosis =
  | { cause: "change"; logTail: string }
  /** A workflow run can be started again only once all of its jobs have ended. */
  | { cause: "infrastructure"; runId: number; attempt: number; isFinished: boolean }
  | { cause: "cancelled" };

const runnerTrouble =
  /runner has received a shutdown signal|lost communication with the server|hosted runner encountered an error|No space left on device/i;
const networkTrouble =
  /\b(E?50[234]|429)\b.*\b(gateway|unavailable|time-?out|too many)|\b(HTTP|status|error|code)\W+E?(50[0234]|429)\b|ECONNRESET|ETIMEDOUT|EAI_AGAIN|could not resolve host|socket hang up/i;
const preparation =
  /set ?up|checkout|install|\bnpm ci\b|cache|download|upload|initialize containers|dependencies/i;

export async function diagnose(forge: Forge, { jobId, description }: Result): Promise<Diagnosis> {
  const { request, at } = forge.connect({ actions: "read" });
  const where = { ...at, job_id: jobId ?? 0 };
  const job =
    jobId && (await request("GET /repos/{owner}/{repo}/actions/jobs/{job_id}", where).catch(ifRefused))?.data;
  if (!job) return { cause: "change", logTail: tailOf(description) };

  const log = await request("GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs", where).catch(ifRefused);
  const logTail = tailOf(typeof log?.data === "string" ? log.data : description);
  const step = job.steps?.find(({ conclusion }) => conclusion === "failure")?.name;
  const isInfrastructure =
    runnerTrouble.test(logTail) ||
    step === "Set up job" ||
    // A test may well print a network error of its own, so those count only before the tests.
    (step === undefined
      ? job.conclusion === "failure"
      : preparation.test(step) && networkTrouble.test(logTail));
  if (!isInfrastructure)
    return job.conclusion === "cancelled" ? { cause: "cancelled" } : { cause: "change", logTail };

  const run = await request("GET /repos/{owner}/{repo}/actions/runs/{run_id}", {
    ...at,
    run_id: Number(job.run_id),
  });
  const isFinished = run.data.status === "completed" && run.data.run_attempt === job.run_attempt;
  return { cause: "infrastructure", runId: Number(job.run_id), attempt: job.run_attempt ?? 1, isFinished };
}

/** Up to the last error, as what follows it is the job's clean-up. */
function tailOf(log: string): string {
  const lines = stripVTControlCharacters(log.slice(-200_000))
    .split(/\r?\n/)
    .map((line) => line.replace(/^\d{4}-\d\d-\d\dT[\d:.]+Z /, ""));
  const end = lines.findLastIndex((line) => line.startsWith("##[error]")) + 1 || lines.length;
  return lines.slice(0, end).slice(-80).join("\n").slice(-6000).trim();
}
