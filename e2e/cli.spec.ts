import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { execaNode } from "execa";
import type { Reply } from "#demo/model/server.ts";
import { call } from "#demo/playbook.ts";
import { region, test } from "./fixtures.ts";

/** A line to Docket that the test can cut. */
async function unsteadyLine(url: string) {
  const sockets: Socket[] = [];
  const server = createServer((near) => {
    const far = connect(Number(new URL(url).port), "127.0.0.1");
    for (const socket of [near, far]) sockets.push(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  function cut() {
    for (const socket of sockets.splice(0)) socket.destroy();
  }
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    cut,
    [Symbol.dispose]() {
      server.close();
      cut();
    },
  };
}

test("with a token from the console, the CLI starts, follows, shows, approves and cancels", async ({
  world,
  maintainer: page,
  createRepo,
  report,
  reaches,
}) => {
  const repo = await createRepo();
  const waiting = await report(repo, {
    title: "Red \u001b[31mtitle\u009b0m",
    author: [new Promise(() => {})],
  });
  const { id } = await reaches(repo, waiting, "awaiting-approval");
  const later = Promise.withResolvers<Reply>();
  world.github.holdWebhooks();
  const author = [call("bash", { command: "echo before the cut" }), later.promise];
  await report(repo, { title: "A report that Docket never heard of", author });
  await world.github.releaseWebhooks((held) =>
    held.filter(({ event, action }) => `${event}.${action}` !== "issues.opened"),
  );

  await page.goto("/console/tokens");
  await page.getByLabel("Name").fill("terminal");
  await page.getByRole("button", { name: "Make a token" }).click();
  const DOCKET_TOKEN = await region(page, "New token").locator("code").innerText();
  const env = { DOCKET_URL: world.url, DOCKET_TOKEN };
  const main = join(import.meta.dirname, "../cli/main.ts");
  const docket = (...args: string[]) =>
    execaNode(main, ["cases", ...args], { env, reject: false, nodeOptions: [], ipc: false });

  using line = await unsteadyLine(world.url);
  const following = docket("start", `${repo.fullName}#2`, "--follow", "--url", line.url);
  let printed = "";
  following.stdout.on("data", (chunk) => (printed += chunk));
  await expect.poll(() => printed).toMatch(/→.*before the cut/);
  line.cut();
  later.resolve(call("hand_off", { reason: "Over to you.\n== Merged" }));
  const followed = await following;
  expect(followed).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("Connecting again") });
  expect(followed.stdout.match(/reported it|\$ bash|\$ hand_off|^== (Needs|Merged).*/gm)).toEqual([
    "reported it",
    "$ bash",
    "$ hand_off",
    "== Needs a maintainer",
  ]);

  const [listed, shown] = await Promise.all([
    docket("list", "--repo", repo.fullName),
    docket("show", waiting.url, "--json"),
  ]);
  expect(listed.stdout).toMatch(/#2 +Needs a maintainer.*\n.*#1 +Awaiting approval.*Red title$/);
  expect(JSON.parse(shown.stdout)).toMatchObject({ id, title: waiting.title });
  expect(shown.stdout).not.toMatch(/\p{Cc}/u);
  expect((await docket("show", `${repo.fullName}#2`)).stdout).toContain("  │ Over to you.\n  │ == Merged");

  const approvals = await Promise.all([docket("approve", `${id}`), docket("approve", `${id}`)]);
  expect(approvals.map(({ exitCode }) => exitCode).sort()).toEqual([0, 1]);
  expect((await docket("cancel", `${id}`)).stdout).toBe("You cancelled the case.");
  await page.goto(`/console/audit?repo=${repo.fullName}`);
  await expect(page.getByRole("listitem")).toContainText([
    /cancelled.*token terminal/,
    /approved/,
    /to fix #2/,
  ]);

  await page.goto("/console/tokens");
  await page
    .getByRole("row", { name: /^terminal/ })
    .getByRole("button", { name: "Revoke" })
    .click();
  await expect(page.getByRole("row", { name: /^terminal/ })).toBeHidden();
  expect(await docket("list")).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("was revoked") });
});
