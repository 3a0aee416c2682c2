/** One new issue against a stored history of 2,500 and of 25,000, and webhooks during a dry run of the larger. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Db } from "#db/connect.ts";
import { repositories } from "#db/schema.ts";
import { rememberIssue } from "#lib/history/issues.ts";
import { consultHistory } from "#lib/history/knowledge.ts";
import { indexIssues, recall } from "#lib/history/recall.ts";
import { duration, inScratch, inTurns, median, report, timed } from "./compare.ts";
import { sender } from "./deliveries.ts";
import { makeHistory, readTexts } from "./made-issues.ts";
import { serve } from "./served.ts";

const texts = readTexts(process.argv.slice(2));
const fresh = texts.splice(0, 120);

async function side(db: Db, repositoryId: number, size: number) {
  const setUp = await timed(() => makeHistory(db, repositoryId, texts, size));
  // Another handle has no copy in memory, like a new process.
  const cold = await timed(() => recall(Object.create(db), repositoryId));
  let number = size;
  async function perIssue() {
    const batch = fresh.slice(number - size, number - size + 40);
    const ms = await timed(async () => {
      for (const text of batch) {
        const issue = { ...text, number: ++number, author: "reporter", createdAt: new Date().toISOString() };
        await rememberIssue(db, repositoryId, issue);
        await indexIssues(db, repositoryId, "newest");
        await consultHistory(db, repositoryId, await recall(db, repositoryId), {
          ...issue,
          chosen: [],
          wantsExamples: true,
        });
      }
    });
    return ms / batch.length;
  }
  return { setUp, cold, perIssue };
}

async function measureOneIssue(db: Db, smallId: number, largeId: number) {
  const [small, large] = [await side(db, smallId, 2500), await side(db, largeId, 25_000)];
  const ms = await inTurns(3, { small: small.perIssue, large: large.perIssue });
  report(
    ["History", "2,500", "25,000", "Ratio"],
    [
      [
        "One new issue",
        `${ms.small.toFixed(1)} ms`,
        `${ms.large.toFixed(1)} ms`,
        `${(ms.large / ms.small).toFixed(1)}×`,
      ],
      ["Loading it into a new process", duration(small.cold), duration(large.cold), ""],
      ["Storing, learning and indexing, once", duration(small.setUp), duration(large.setUp), ""],
    ],
  );
}

await inScratch(async (folder) => {
  let largeId = 0;
  await using docket = await serve(folder, async (db) => {
    const [small = 0, large = 0] = (await db.select().from(repositories)).map(({ id }) => id);
    largeId = large;
    await measureOneIssue(db, small, large);
  });
  using hook = sender(`${docket.url}/api/github/webhook`, docket.github.env.GITHUB_WEBHOOK_SECRET);
  const backlog = `/api/ops/repositories/${largeId}/backlog`;
  const cookie = docket.session.cookies.map(({ name, value }) => `${name}=${value}`).join("; ");

  /** Deliveries leave on a schedule, so that a stall counts against all that arrive during it. */
  async function latencies(count: number): Promise<number[]> {
    const sent = [];
    for (; sent.length < count; await sleep(50)) sent.push(timed(hook.send));
    return Promise.all(sent);
  }
  const order = async (action: "start" | "stop") => {
    const init = { method: "POST", headers: { cookie, origin: docket.url } };
    const { ok, status } = await fetch(`${docket.url}${backlog}/${action}`, init);
    if (!ok) throw new Error(`The dry run did not ${action}: ${status}.`);
  };
  await latencies(100);
  const rounds: Record<"idle" | "busy", number[]>[] = [];
  while (rounds.length < 3) {
    const idle = await latencies(300);
    await order("start");
    const busy = await latencies(300);
    const { done, isOver } = JSON.parse(await docket.read(backlog)).run;
    if (done === 0 || isOver) throw new Error("The dry run was not at work for the whole measurement.");
    await order("stop");
    await sleep(2000);
    rounds.push({ idle, busy });
  }

  const at = (share: number, side: "idle" | "busy") =>
    median(rounds.map((round) => round[side].toSorted((a, b) => a - b).at(share * round[side].length) ?? 0));
  report(
    ["Webhook latency on PGlite", "Idle", "During the dry run", "Ratio"],
    [0.5, 0.99].map((share) => [
      `p${100 * share}`,
      ...[at(share, "idle"), at(share, "busy")].map((ms) => `${ms.toFixed(1)} ms`),
      `${(at(share, "busy") / at(share, "idle")).toFixed(1)}×`,
    ]),
  );
});
