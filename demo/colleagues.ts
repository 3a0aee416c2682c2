/** The scripted CI, review bot, preview host and maintainer that a pull request meets in the demo. */
import { execFileSync } from "node:child_process";
import { z } from "zod";
import type { RepoHandle, StandInGitHub } from "./github/server.ts";
import { dashLine, troubledTest } from "./samples.ts";

const reviewer = "review-demo[bot]";
const pullNews = z.object({ number: z.number() });

const outage = {
  conclusion: "failure" as const,
  steps: [{ name: "Install dependencies", conclusion: "failure" as const }],
  log: "npm error code E502\nnpm error 502 Bad Gateway",
};

/** The first sample's pull request has a hard time. Every other one passes at once. */
export async function addColleagues(github: StandInGitHub, repository: RepoHandle): Promise<void> {
  repository.ci.protect({ checks: ["test"] });
  await repository.commit({
    message: "Set Docket up",
    files: { ".github/docket.yml": `connectors: [linear]\nreview:\n  bot: ${reviewer}\n` },
  });
  const git = (...args: string[]) =>
    execFileSync("git", ["-C", repository.gitDirectory, ...args], { encoding: "utf8" });
  let troubles = 0;

  async function onNewHead(number: number) {
    const pull = repository.pull(number);
    const head = pull.headSha;
    const trouble = git("diff", "--name-only", `main...${head}`).includes(troubledTest) ? ++troubles : 0;
    if (trouble === 2) {
      const source = git("show", "main:index.js").replace(dashLine, `${dashLine} // not another option`);
      await repository.commit({ message: "Explain a condition", files: { "index.js": source } });
    }
    await repository.ci.runWorkflow(head, { test: trouble === 1 ? outage : { conclusion: "success" } });
    await repository.ci.deploy(head, { url: `https://minimist-${head.slice(0, 7)}.preview.example` });
    const comments = [
      {
        path: troubledTest,
        line: 5,
        body: "Please also test that a following option is not taken as the value.",
      },
    ];
    await pull.review(
      trouble === 1
        ? { by: reviewer, state: "CHANGES_REQUESTED", body: "One request.", comments }
        : { by: reviewer, state: "APPROVED" },
    );
  }

  github.watch(async ({ event, action, body, repositoryId }) => {
    if (repositoryId !== repository.id) return;
    if (event === "pull_request" && (action === "opened" || action === "synchronize")) {
      await onNewHead(pullNews.parse(JSON.parse(body)).number);
    }
    if (event === "workflow_run" && action === "in_progress") {
      await repository.ci.workflowRuns
        .findLast(({ attempt }) => attempt > 1)
        ?.finishJob("test", { conclusion: "success" });
    }
  });
}
