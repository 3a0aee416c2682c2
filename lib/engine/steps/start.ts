import { findCaseAt, type NewEvent, readFacts } from "#lib/cases/log.ts";
import type { Run } from "#lib/cases/run.ts";
import { statuses, statusOf } from "#lib/cases/status.ts";
import { linkedIssues } from "#lib/readiness/pull.ts";
import type { Step, StepContext } from "../step.ts";
import { thenHandOff } from "./hand-off.ts";

/** Pins the run to the target branch's head, and reads what people said before there was a case. */
export const start = (run: Run): Step => ({
  limit: thenHandOff,
  async run(context) {
    const { forge, repository, settings, facts } = context;
    const branch = settings.targetBranch ?? repository.defaultBranch;
    const commit = await forge.head(branch);
    if (!commit) {
      const detail = `There is no branch named ${branch}.`;
      return context.commit({ events: [{ type: "handed-off", cause: "settings", detail }] });
    }
    const said = facts.issue ? await thread(context, run, facts.issue) : [];
    await context.commit({ events: [...said, { type: "started", commit, branch }] });
  },
});

/** Gathers what the author needs to know about a pull request that was handed to it. */
export const adopt = (run: Run, pull: number): Step => ({
  limit: thenHandOff,
  async run(context) {
    const { docket, row } = context;
    const issues: { number: number; otherCase?: string }[] = [];
    const said = await thread(context, run, pull);
    for (const number of linkedIssues(run.report.body)) {
      if (!(await context.forge.issue(number))) continue;
      const caseId = await findCaseAt(docket.db, row.repositoryId, number);
      const status = caseId && caseId !== row.id && statuses[statusOf(await readFacts(docket.db, caseId))];
      issues.push({ number, otherCase: status && status.group !== "done" ? status.words : undefined });
      said.push(
        ...(await thread(context, run, number)).filter(
          (event) => "role" in event && event.role === "maintainer",
        ),
      );
    }
    await context.commit({ events: [{ type: "adopted", pull, author: run.report.author, issues }, ...said] });
  },
});

async function thread({ forge, repository }: StepContext, run: Run, on: number): Promise<NewEvent[]> {
  // Later comments and all commands come by their own deliveries, which decide what they mean.
  const approvedAt = run.approvals[0]?.at ?? "";
  const comments = (await forge.comments(on))
    .filter(({ isBot, at, body }) => !isBot && at <= approvedAt && !body.includes(`@${repository.appSlug}`))
    .slice(-200);
  const maintainers = new Set<string>();
  for (const login of new Set(comments.map(({ author }) => author))) {
    if (await forge.canWrite({ login })) maintainers.add(login);
  }
  return comments
    .filter(({ author }) => maintainers.has(author) || author === run.report.author)
    .map(({ id, author, body }) => ({
      key: `comment:${id}`,
      type: "commented",
      by: author,
      role: maintainers.has(author) ? "maintainer" : "reporter",
      body,
    }));
}
