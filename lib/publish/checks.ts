import type { Sender } from "./sender.ts";

/** GitHub counts this limit in bytes. */
const maxSummaryBytes = 65_000;

export const check: Sender<"check"> = {
  async send({ name, commit, state, title, summary, onlyIfRunning }, { forge }) {
    const { request, at, login } = forge.connect({ checks: "write" });
    const [{ data }, self] = await Promise.all([
      request("GET /repos/{owner}/{repo}/commits/{ref}/check-runs", { ...at, ref: commit, check_name: name }),
      login(),
    ]);
    const last = data.check_runs.find(({ app }) => `${app?.slug}[bot]` === self);
    const isRunning = last !== undefined && last.status !== "completed";
    if (onlyIfRunning && !isRunning) return [];

    const output = { title, summary: Buffer.from(summary).subarray(0, maxSummaryBytes).toString() };
    const result =
      state === "running"
        ? { status: "in_progress" as const }
        : { status: "completed" as const, conclusion: state };
    // A completed check run cannot go back to running, so that takes a new one.
    if (last && (isRunning || state !== "running")) {
      await request("PATCH /repos/{owner}/{repo}/check-runs/{check_run_id}", {
        ...at,
        check_run_id: last.id,
        output,
        ...result,
      });
    } else {
      await request("POST /repos/{owner}/{repo}/check-runs", {
        ...at,
        name,
        head_sha: commit,
        output,
        ...result,
      });
    }
    return [];
  },
};

export const rerun: Sender<"rerun"> = {
  async look({ runId, attempt }, { forge }) {
    const { request, at } = forge.connect({ actions: "read" });
    const { data } = await request("GET /repos/{owner}/{repo}/actions/runs/{run_id}", {
      ...at,
      run_id: runId,
    });
    return (data.run_attempt ?? attempt) > attempt ? [] : undefined;
  },
  async send({ runId }, { forge }) {
    const { request, at } = forge.connect({ actions: "write" });
    await request("POST /repos/{owner}/{repo}/actions/runs/{run_id}/rerun-failed-jobs", {
      ...at,
      run_id: runId,
    });
    return [];
  },
};

export const reviewRequest: Sender<"review-request"> = {
  async send({ on, reviewer }, { forge }) {
    const { request, at } = forge.connect({ pull_requests: "write" });
    await request("POST /repos/{owner}/{repo}/pulls/{pull_number}/requested_reviewers", {
      ...at,
      pull_number: on,
      reviewers: [reviewer],
    });
    return [];
  },
};
