/** Drives cases through three workers while things break at random, and then checks what must hold. */
import { setTimeout as sleep } from "node:timers/promises";
import { readFacts } from "#lib/cases/log.ts";
import { approve, cancel, decideHold, release } from "#lib/intake/actions.ts";
import { reconcile } from "#lib/jobs/jobs.ts";
import { files, report } from "../library.ts";
import { findViolations } from "./invariants.ts";
import { partOf, parts, play, settingsOf, titleOf } from "./plot.ts";
import { startWorld } from "./world.ts";

const tickMs = 250;
const mostAtWork = 9;

function randomFrom(seed) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

/** The seed fixes the order of the faults. Where each one lands is up to the machine. */
export async function runFaults({ directory, count, seed, without, say = () => {} }) {
  const random = randomFrom(seed * 7919);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const modelFaults = [];
  const script = async (request) => ({ ...(await play(request, cancelCase)), ...modelFaults.shift() });
  await using world = await startWorld({
    directory,
    script,
    without,
    variables: { DOCKET_CONCURRENCY: "2" },
  });
  const { github, docket, db, rows } = world;

  async function cancelCase(title) {
    const [{ id }] = await rows(`select id from cases where title = '${title}'`);
    await cancel(docket, Number(id), { by: "maintainer", via: "console" });
  }

  let drops = 0;
  world.dropsDelivery = () => drops > 0 && drops-- > 0;
  const creates = /^POST .*\/(comments|pulls|git\/refs|git\/commits|labels|check-runs)$/;
  const faults = {
    "killed workers": () => pick(world.living())?.kill(),
    "database restarts": () => world.postgres.restart(),
    "deleted sandboxes": async () => docket.sandboxes.destroy(pick(await docket.sandboxes.list()) ?? "none"),
    "GitHub errors": () => github.intercept(pick([/^GET/, /^POST/]), { status: pick([500, 502, 503]) }),
    "GitHub throttles": () =>
      github.intercept(/./, { status: pick([403, 429]), headers: { "retry-after": "1" } }),
    "lost GitHub responses": () => github.intercept(creates, { drop: true }),
    "lost Linear responses": () => world.linear.dropNextResponse(),
    "model faults": () => modelFaults.push(pick([{ status: 500 }, { status: 429 }, { drop: true }])),
    "dropped deliveries": () => drops++,
    "repeated deliveries": () => void github.redeliver(pick(github.deliveries).guid),
    async "shuffled batches of deliveries"() {
      github.holdWebhooks();
      await openNext();
      await sleep(tickMs);
      void github.releaseWebhooks((held) => held.toReversed());
    },
  };

  const repos = {};
  const issues = [];
  async function openNext() {
    if (issues.length === count) return;
    const title = titleOf(issues.length);
    const { repo, label, asker } = parts[partOf(title)];
    const issue = await repos[repo].openIssue({ ...report, title });
    issues.push(issue);
    // Each reply is made once although GitHub's answer is lost, which only the look before a resend can ensure.
    const isReply = ({ method, path, body }) =>
      method === "POST" && path.endsWith(`/${issue.number}/comments`) && body.includes("write access");
    if (asker === "outsider") github.intercept(isReply, { drop: true });
    await (label ? issue.addLabel(label) : issue.comment("@docket-demo fix", { by: asker }));
  }

  /** Replaces dead workers, cuts waits short, and releases whatever is held, as a maintainer would. */
  async function tend() {
    while (world.living().length < 3) world.addWorker();
    for (const worker of world.workers.filter(({ isDead, isMourned }) => isDead && !isMourned)) {
      await world.expireLeasesOf(worker);
      worker.isMourned = true;
    }
    await db.execute(`
      update cases set due_at = now() where due_at between now() and now() + '16 min' and (failures > 0 or "group" = 'working');
      update deliveries set due_at = now() where due_at between now() and now() + '25 s';
      update histories set due_at = null, busy_until = null where last_error is not null or busy_until < now() + '230 s'`);
    for (const { id } of await rows("select id from cases where need in ('write', 'ticket')")) {
      for (const { id: holdId } of (await readFacts(db, Number(id))).holds.open)
        await decideHold(docket, Number(id), { by: "maintainer", holdId, decision: "released" });
    }
    // Three faults in a row rightly make a step give up.
    for (const { id } of await rows(
      "select id from cases where need in ('hand-off', 'candidate') and title !~ '^spend'",
    )) {
      const [caseId, by] = [Number(id), "maintainer"];
      if ((await readFacts(db, caseId)).handOff?.cause === "error")
        await approve(docket, caseId, { by, via: "console" });
      await release(docket, caseId, { by });
    }
    const [{ working, due }] = await rows(`select count(*) filter (where "group" = 'working')::int as working,
      (count(*) filter (where lease_holder is not null or failures > 0 and due_at is not null or due_at < now() + '20 s')
        + (select count(*) from deliveries where due_at is not null))::int as due from cases`);
    return { working, isQuiet: working + due === 0 };
  }

  await Promise.all([1, 2, 3].map(() => world.addWorker().ready));
  for (const [name, settings] of Object.entries(settingsOf))
    repos[name] = await github.createRepo({
      name,
      files: { ...files, ".github/docket.yml": settings },
      labels: ["bug"],
    });

  const struck = Object.fromEntries(Object.keys(faults).map((name) => [name, 0]));
  let [deck, progress, calmTicks] = [[], 0, 0];
  // A fault for every few events, so that a slow machine gets no more of them than a fast one.
  const mostFaults = Math.max(Object.keys(faults).length, 2 * count);
  for (let tick = 1, total = 0, movedAt = Date.now(), lastEvents = 0; calmTicks < 6; tick++) {
    await sleep(tickMs);
    const { working, isQuiet } = await tend();
    if (working < mostAtWork) await openNext();
    const [{ events }] = await rows("select count(*)::int as events from events");
    if (events > lastEvents) [movedAt, lastEvents] = [Date.now(), events];
    if (Date.now() - movedAt > 120_000) break;

    if (total < mostFaults && (events >= progress + 4 || isQuiet)) {
      if (deck.length === 0)
        deck = Object.keys(faults)
          .map((name) => [random(), name])
          .sort()
          .map(([, name]) => name);
      const name = deck.pop();
      // A restart leaves leases that only their real 30 s can end, so a long run has one in ten decks.
      if (name !== "database restarts" || struck[name] * 110 <= total) {
        await faults[name]();
        struck[name] += 1;
      }
      [progress, total] = [events, total + 1];
    }
    const isOver = isQuiet && issues.length === count && total === mostFaults;
    if (isOver || tick % 20 === 0) await reconcile(docket);
    calmTicks = isOver ? calmTicks + 1 : 0;
    if (tick % 80 === 0) say(`${issues.length} of ${count} issues opened, ${total} faults`);
  }

  const endings = await rows("select status, count(*)::int from cases group by 1 order by 2 desc");
  return { struck, endings, violations: await findViolations(world, Object.values(repos), issues) };
}
