/** Docket as it runs on Vercel: Inngest's handler in a new process for each request, Neon's driver and Vercel's SDK. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isNotNull, sql } from "drizzle-orm";
import { afterAll, expect, inject } from "vitest";
import { cases } from "#db/schema.ts";
import { addColleagues } from "#demo/colleagues.ts";
import { startInngest } from "#demo/inngest/server.ts";
import { call } from "#demo/playbook.ts";
import { createSampleRepository } from "#demo/sample-repository.ts";
import { samples } from "#demo/samples.ts";
import { demoScript } from "#demo/script.ts";
import { startVercel } from "#demo/vercel/server.ts";
import { readEnv } from "#lib/config/env.ts";
import { jobSchema } from "#lib/jobs/job.ts";
import { dueJobs } from "#lib/jobs/jobs.ts";
import { test as base } from "#testing/docket.ts";
import { report } from "#testing/library.ts";
import { git } from "#testing/pulls.ts";
import { bundleFunction, serverless } from "#testing/serverless.ts";
import { inngestWake } from "./client.ts";

const bundle = mkdtempSync(join(tmpdir(), "docket-function-"));
await bundleFunction(bundle);
afterAll(() => rmSync(bundle, { recursive: true }));

const test = base.extend({
  async hosted({ directory, variables, docket, github }, use) {
    const [vercel, inngest] = await Promise.all([startVercel(join(directory, "vercel")), startInngest()]);
    const functions = serverless(bundle, {
      ...variables,
      ...vercel.env,
      ...inngest.env,
      DOCKET_NEON_PROXY: inject("neonProxy"),
    });
    await inngest.sync(functions.handle);
    const wake = inngestWake(readEnv(inngest.env));
    /** One wake-up for all the deliveries that are waiting, where the webhook route sends one for each. */
    async function wakeDue() {
      await github.idle();
      const due = await dueJobs(docket);
      for (const job of due[0]?.name === "deliveries" ? [due[0]] : due) await wake(job);
      return due.length > 0;
    }
    async function settle() {
      while (await wakeDue()) {
        await inngest.idle();
        expect(inngest.runs.flatMap(({ error }) => error ?? [])).toEqual([]);
      }
    }
    await use({ vercel, inngest, functions, wakeDue, settle });
    functions.kill();
    await inngest.close();
    await vercel.close();
  },
});

test("the demo's whole case gets ready", { timeout: 600_000 }, async ({
  github,
  docket,
  model,
  hosted,
  annotate,
}) => {
  Object.assign(model, { author: demoScript, triage: demoScript, comparison: demoScript });
  const repo = await createSampleRepository(github);
  await addColleagues(github, repo);
  const issue = await repo.openIssue({ by: "reporter", title: samples[0].title, body: samples[0].body });
  await issue.addLabel("docket");
  await hosted.settle();

  const [pull] = repo.pulls;
  expect(await docket.caseOf(issue)).toMatchObject({
    status: "ready-for-review",
    verdict: "proven",
    lastError: null,
  });
  expect((await docket.logOf(issue)).map(({ type }) => type)).toEqual(
    expect.arrayContaining(["reviewed", "rerun", "conflicted", "merged-in"]),
  );
  expect(git(repo, "rev-parse", `${pull.headSha}^{tree}`)).toBe(
    (await docket.factsOf(issue)).run.published.tree,
  );
  expect(git(repo, "show", `${pull.headSha}:index.js`)).toContain("!/^-./.test(next) // not another option");
  expect(issue.comments[1].body).toContain(`https://minimist-${pull.headSha.slice(0, 7)}.preview.example`);
  expect([...hosted.vercel.sandboxes.keys()]).toEqual([]);
  // The figures behind the estimate of cost in docs/vercel.md.
  const { vercel, inngest } = hosted;
  const steps = inngest.runs.flatMap((run) => Object.keys(run.steps));
  const work = { deliveries: github.deliveries.length, runs: inngest.runs.length, steps: steps.length };
  await annotate(JSON.stringify({ ...work, ...vercel.usage() }));
});

test("a case outlives a killed function and a cancelled run, and a maintainer's stop ends its sandbox", async ({
  repo,
  docket,
  model,
  hosted: { vercel, inngest, functions, wakeDue, settle },
}) => {
  const asked = [];
  const hang = (name) => () => new Promise(() => asked.push(name));
  const reaches = (count) => expect.poll(() => asked.length, { timeout: 100_000 }).toBe(count);
  const expireLease = () =>
    docket.db.update(cases).set({ leaseUntil: sql`now()` }).where(isNotNull(cases.leaseHolder));
  const { triage } = model;
  model.triage = hang("triage");
  model.author = () => {
    asked.push("author");
    return call("bash", { command: "sleep 999", timeoutSeconds: 600 });
  };
  const issue = await repo.openIssue(report);
  await issue.addLabel("docket");
  await wakeDue();

  await reaches(1);
  await functions.kill();
  await expireLease();
  await reaches(2);
  expect(inngest.runs.some(({ retries }) => retries > 0)).toBe(true);

  inngest.cancelAll();
  await functions.kill();
  await inngest.idle();
  await expireLease();
  model.triage = triage;
  inngest.tick("docket-sweep");
  await reaches(3);
  await expect.poll(() => vercel.requests.at(-1), { timeout: 100_000 }).toMatch(/\/cmd$/);

  await issue.removeLabel("docket");
  await wakeDue();
  await inngest.idle();
  await settle();
  expect(await docket.statusOf(issue)).toBe("cancelled");
  expect([[...vercel.sandboxes.keys()], vercel.running()]).toEqual([[], []]);
  const completed = inngest.runs.filter(({ status }) => status === "completed");
  expect(completed.map(({ served }) => served.id)).toEqual(
    expect.arrayContaining(jobSchema.options.map(({ shape }) => `docket-${shape.name.value}`)),
  );
});
