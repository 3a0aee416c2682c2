import { Hono } from "hono";
import { z } from "zod";
import { setPaused } from "#lib/intake/pause.ts";
import { startCase } from "#lib/intake/start.ts";
import { named } from "#lib/views/period.ts";
import { listQuery } from "#lib/views/query.ts";
import { readRepository, summarizeRepository } from "#lib/views/repository.ts";
import { act, answer, bodyOf, fail, number, type Ops, queryOf, scopeOf } from "./context.ts";

export const repositoryRoutes = new Hono<Ops>().basePath("/repositories");

repositoryRoutes.get("/", async (c) => {
  const { repo } = queryOf(c, listQuery.pick({ repo: true }));
  const { repositories, incomplete } = await scopeOf(c, { unused: true, repo });
  return c.json({
    repositories: named(repositories, repo).map((each) => summarizeRepository(each, c.var.docket.env)),
    incomplete,
  });
});

repositoryRoutes.get("/:id", async (c) => c.json(await readRepository(c.var.docket, c.var.repository)));

repositoryRoutes.post("/:id/pause", (c) =>
  act(c, async ({ db }) => {
    if (!(await setPaused(db, c.var.repository.id, c.var.viewer.login)))
      fail(409, "The repository is paused already.");
    return { words: "paused the repository" };
  }),
);

repositoryRoutes.post("/:id/resume", (c) =>
  act(c, async ({ db }) => {
    if (!(await setPaused(db, c.var.repository.id, null))) fail(409, "The repository is not paused.");
    return { words: "resumed the repository" };
  }),
);

const start = z.object({
  issue: number("expected an issue's number", (issue) => issue.int().min(1).max(999_999_999)),
  goal: z.enum(["fix", "reproduce"], { error: "expected fix or reproduce" }).default("fix"),
});

repositoryRoutes.post("/:id/cases", async (c) => {
  const { docket, repository, viewer } = c.var;
  const started = await startCase(docket, repository, viewer, await bodyOf(c, start));
  return "refusal" in started ? fail(409, started.refusal) : answer(c, started);
});
