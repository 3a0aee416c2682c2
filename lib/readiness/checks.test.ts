import { expect } from "vitest";
import { test } from "#testing/docket.ts";
import { readChecks } from "./checks.ts";

test("the newest result of a name counts, a status of that name must pass too, and a requirement can pin its App", async ({
  repo,
  docket,
}) => {
  const forge = docket.forge({
    id: repo.id,
    installationId: repo.installationId,
    owner: "demo-org",
    name: "library",
  });
  repo.ci.protect({ checks: ["test", { context: "pinned", appId: 1 }] });
  await repo.ci.check("main", { name: "test", conclusion: "failure" });
  await repo.ci.check("main", { name: "test", conclusion: "success" });
  await repo.ci.status("main", { context: "test", state: "success" });
  await repo.ci.status("main", { context: "test", state: "pending" });
  await repo.ci.check("main", { name: "pinned", conclusion: "success", by: "other[bot]" });

  const { required } = await readChecks(forge, { target: "main", head: repo.head() });
  expect(required.map(({ name, state }) => `${name} ${state}`)).toEqual([
    "test passed",
    "test pending",
    "pinned missing",
  ]);
});
