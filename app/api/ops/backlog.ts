import { Hono } from "hono";
import { z } from "zod";
import { settingsToActOn } from "#lib/cases/repositories.ts";
import { decideProposals, startBacklog, stopBacklog } from "#lib/history/proposals.ts";
import { approveProposals, mostApprovals } from "#lib/intake/backlog.ts";
import { backlogQuery, readBacklog } from "#lib/views/backlog.ts";
import { counted } from "#lib/views/figures.ts";
import { act, bodyOf, fail, number, type Ops, queryOf } from "./context.ts";

export const backlogRoutes = new Hono<Ops>().basePath("/repositories/:id/backlog");

const flag = z.union([z.boolean(), z.stringbool()], { error: "expected true or false" }).default(false);

const numbers = (most: number) =>
  z.preprocess(
    (value) => [value ?? []].flat(),
    z
      .array(
        number("expected issue numbers", (each) =>
          each
            .int()
            .min(1)
            .max(2 ** 31 - 1),
        ),
      )
      .max(most, `choose at most ${most} issues at a time`),
  );

const noneLeft = () => fail(409, "None of these issues has an open proposal. Load the page again.");

backlogRoutes.get("/", async (c) => {
  const { db, env } = c.var.docket;
  return c.json(await readBacklog(db, env, c.var.repository, queryOf(c, backlogQuery)));
});

backlogRoutes.post("/start", async (c) => {
  const { repository, viewer } = c.var;
  const { withModel } = await bodyOf(c, z.object({ withModel: flag }));
  return act(c, async ({ db, wake }) => {
    if (!(await startBacklog(db, repository.id, { by: viewer.login, withModel })))
      fail(
        409,
        "A dry run of the backlog is under way already, or the model was asked for before the import has ended.",
      );
    await wake({ name: "history", repositoryId: repository.id });
    return { words: `started a dry run of the backlog${withModel ? ", with the model" : ""}` };
  });
});

backlogRoutes.post("/stop", (c) =>
  act(c, async ({ db }) => {
    if (!(await stopBacklog(db, c.var.repository.id))) fail(409, "No dry run is under way.");
    return { words: "stopped the backlog's dry run" };
  }),
);

backlogRoutes.post("/decide", async (c) => {
  const { docket, repository, viewer } = c.var;
  const decisions = ["apply", "apply-all", "dismiss", "approve"] as const;
  const { decision, issue } = await bodyOf(
    c,
    z.object({
      decision: z.enum(decisions, { error: `expected one of ${decisions.join(", ")}` }),
      issue: numbers(1000),
    }),
  );
  if (decision !== "apply-all" && issue.length === 0) fail(400, "Choose at least one issue.");
  if (decision === "approve") {
    if (issue.length > mostApprovals) fail(400, `Approve at most ${mostApprovals} issues at a time.`);
    return act(c, async (store) => {
      const count = (await approveProposals(store, repository.id, issue, viewer.login)) || noneLeft();
      return { words: `approved fixes for ${counted(count, "issue")} of the backlog`, count };
    });
  }
  if (decision !== "dismiss" && settingsToActOn(repository, docket.env).settings.dryRun)
    fail(409, "This repository is in a dry run, so nothing would be written. End that first.");
  const state = decision === "dismiss" ? "dismissed" : "accepted";
  const chosen = decision === "apply-all" ? undefined : issue;
  return act(c, async ({ db, wake }) => {
    const count = (await decideProposals(db, repository.id, state, chosen)) || noneLeft();
    await wake({ name: "history", repositoryId: repository.id });
    return { words: `${state} the proposals for ${counted(count, "issue")}`, count };
  });
});
