import { expect } from "vitest";
import { nowhere } from "#lib/setup/manifest.ts";
import { test } from "#testing/docket.ts";
import { report } from "#testing/library.ts";
import { pollDeliveries } from "./missed.ts";

test("polling stores each delivery once, in order, and goes on after a failure", async ({
  docket,
  github,
  repo,
}) => {
  github.webhookUrl = nowhere;
  const issues = [await repo.openIssue(report), await repo.openIssue({ ...report, title: "Another" })];
  await github.redeliver(github.deliveries.at(-1).guid);
  const stored = async () => (await docket.outcomes()).length;
  const before = await stored();
  await pollDeliveries(docket);
  expect(await stored()).toBe(before);

  docket.env.DOCKET_WEBHOOKS = "poll";
  github.intercept(/hook\/deliveries\/\d+$/, { status: 502 });
  await expect(pollDeliveries(docket)).rejects.toThrow();
  await pollDeliveries(docket);
  await pollDeliveries(docket);
  expect(await stored()).toBe(before + 2);

  await docket.settle();
  const [first, second] = await Promise.all(issues.map((issue) => docket.caseOf(issue)));
  expect([first.status, second.status]).toEqual(["awaiting-approval", "awaiting-approval"]);
  expect(first.id).toBeLessThan(second.id);
});

test("a delivery whose payload is gone holds up no other", async ({ docket, github, repo }) => {
  github.webhookUrl = nowhere;
  docket.env.DOCKET_WEBHOOKS = "poll";
  await repo.openIssue(report);
  const issue = await repo.openIssue(report);
  github.intercept(/hook\/deliveries\/\d+$/, { status: 404 });
  await pollDeliveries(docket);
  await docket.settle();
  expect(await docket.outcomes()).toContain("Failed: GitHub no longer has its payload.");
  expect(await docket.statusOf(issue)).toBe("awaiting-approval");
});
