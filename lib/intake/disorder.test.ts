import { eq } from "drizzle-orm";
import * as fc from "fast-check";
import { expect, onTestFinished } from "vitest";
import { cases } from "#db/schema.ts";
import { listen } from "#demo/listen.ts";
import { foldEvents } from "#lib/cases/facts.ts";
import { statuses, statusOf } from "#lib/cases/status.ts";
import { reconcile } from "#lib/jobs/jobs.ts";
import { test } from "#testing/docket.ts";
import { openDocketsPull } from "#testing/pulls.ts";

const act = fc.constantFrom("pass", "pass", "pass", "rerun", "request", "approve", "approve", "push");
const fate = fc.record({ order: fc.nat(), copies: fc.constantFrom(0, 1, 1, 2) });
const round = fc.record({
  acts: fc.array(act, { minLength: 1, maxLength: 3 }),
  fates: fc.array(fate, { minLength: 12, maxLength: 12 }),
});

test("shuffled, repeated and dropped deliveries end in the status that GitHub's state implies", {
  timeout: 300_000,
}, async ({ repo, docket, model, github }) => {
  const outage = await listen(() => new Response("Down", { status: 503 }));
  onTestFinished(outage.close);
  repo.ci.protect({ checks: ["test"] });
  const { issue, pull } = await openDocketsPull({ repo, docket, model });
  const passed = new Set();
  let isRequested = false;
  const acts = {
    pass: () =>
      passed.add(pull.headSha) && repo.ci.check(pull.headSha, { name: "test", conclusion: "success" }),
    rerun: () =>
      passed.delete(pull.headSha) && repo.ci.check(pull.headSha, { name: "test", status: "in_progress" }),
    request: () => pull.review({ state: "CHANGES_REQUESTED", body: "No." }).then(() => (isRequested = true)),
    approve: () => pull.review({ state: "APPROVED" }).then(() => (isRequested = false)),
    push: () => repo.commit({ branch: pull.branch, files: { "notes.md": pull.headSha } }),
  };

  async function deliver(fates) {
    let dropped;
    await github.releaseWebhooks((held) => {
      const fated = held.map((delivery, index) => ({ delivery, ...fates[index % fates.length] }));
      dropped = fated.filter(({ copies }) => copies === 0);
      return fated
        .sort((a, b) => a.order - b.order)
        .flatMap(({ delivery, copies }) => Array(copies).fill(delivery));
    });
    github.webhookUrl = outage.url;
    for (const { delivery } of dropped) await github.redeliver(delivery.guid);
    github.webhookUrl = docket.webhookUrl;
    await docket.settle();
    await reconcile(docket);
    await docket.settle();
  }

  const seen = new Set();
  for (const { acts: names, fates } of await fc.sample(round, { seed: 11, numRuns: 12 })) {
    github.holdWebhooks();
    for (const name of names) await acts[name]();
    await deliver(fates);

    const row = await docket.caseOf(issue);
    expect(row.status).toBe(
      isRequested ? "blocked" : passed.has(pull.headSha) ? "ready-for-review" : "awaiting-ci",
    );
    expect(statuses[row.status].actor === "maintainer" || row.dueAt !== null).toBe(true);
    seen.add(row.status);
  }
  expect(seen.size).toBe(3);

  const log = await docket.logOf(issue);
  for (const length of log.keys()) {
    const facts = foldEvents(log.slice(0, length + 1));
    if (statusOf(facts) !== "ready-for-review") continue;
    const { head, pull: followed } = facts.run;
    expect([followed.reading.head, head.proof.headTree]).toEqual([head.commit, head.tree]);
  }

  github.holdWebhooks();
  await pull.merge();
  await deliver([{ order: 0, copies: 0 }]);
  expect(await docket.statusOf(issue)).toBe("merged");
});

test("an idle pull request is read once a day, and the reconcile uses no installation's token", async ({
  repo,
  docket,
  model,
  github,
}) => {
  const { issue } = await openDocketsPull({ repo, docket, model });
  const { id, dueAt } = await docket.caseOf(issue);
  const asInstallation = () => github.requests.filter(({ token }) => token.kind === "installation").length;
  const before = asInstallation();
  await reconcile(docket);
  await docket.settle();
  expect(asInstallation()).toBe(before);

  await docket.db.update(cases).set({ work: {} }).where(eq(cases.id, id));
  await docket.advance(issue);
  const hoursBetweenReadings = (dueAt - Date.now()) / 3_600_000;
  const perHourFor500 = (500 * (asInstallation() - before)) / hoursBetweenReadings;
  expect(perHourFor500).toBeGreaterThan(0);
  expect(perHourFor500).toBeLessThan(github.rateLimit.perHour / 10);
});
