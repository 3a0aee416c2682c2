import type { NewEvent } from "#lib/cases/log.ts";
import type { Run } from "#lib/cases/run.ts";
import type { Step, StepContext } from "../step.ts";
import { thenHandOff } from "./hand-off.ts";

/** Pins the run to the target branch's head, and reads what people said before there was a case. */
export const start = (run: Run): Step => ({
  limit: thenHandOff,
  async run(context) {
    const { forge, repository, settings } = context;
    const branch = settings.targetBranch ?? repository.defaultBranch;
    const commit = await forge.head(branch);
    if (!commit) {
      const detail = `There is no branch named ${branch}.`;
      return context.commit({ events: [{ type: "handed-off", cause: "settings", detail }] });
    }
    await context.commit({ events: [...(await thread(context, run)), { type: "started", commit, branch }] });
  },
});

async function thread({ forge, row, repository, facts }: StepContext, run: Run): Promise<NewEvent[]> {
  // Later comments and all commands come by their own deliveries, which decide what they mean.
  const approvedAt = run.approvals[0]?.at ?? "";
  const comments = (facts.upstream ? [] : await forge.comments(row.subject))
    .filter(({ isBot, at, body }) => !isBot && at <= approvedAt && !body.includes(`@${repository.appSlug}`))
    .slice(-50);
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
      on: row.subject,
    }));
}
