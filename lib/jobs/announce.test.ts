import { expect, onTestFinished } from "vitest";
import { listen } from "#demo/listen.ts";
import { append } from "#lib/cases/log.ts";
import { readEnv } from "#lib/config/env.ts";
import { test } from "#testing/docket.ts";
import { happened, report, seedCase } from "#testing/rows.ts";
import { announceNeeds } from "./announce.ts";

const { triaged, approved, handedOff } = happened;
const titled = (title) => ({ type: "edited", report: { ...report, title }, at: "" });
const triagedAgain = { ...triaged, seen: Number.MAX_SAFE_INTEGER };

async function channel(db, path) {
  const hook = { posts: [], status: 200 };
  const server = await listen(async (request) => {
    if (hook.status === 200) hook.posts.push(await request.json());
    return new Response("ok", { status: hook.status });
  });
  onTestFinished(server.close);
  const env = readEnv({ DOCKET_NOTIFY_URL: server.url + path, DOCKET_URL: "https://docket.example/" });
  return Object.assign(hook, { announce: () => announceNeeds({ db, env }) });
}

test("Slack hears of each need once, and a title can mention nobody", async ({ database: { db } }) => {
  const slack = await channel(db, "/services/T0/B0/secret");
  const id = await seedCase(db, 1, titled("<!channel> `a`\n& b"), triagedAgain);
  await seedCase(db, 2, titled("Remote code execution"), {
    ...triagedAgain,
    triage: { ...triaged.triage, vulnerability: true },
  });
  await seedCase(db, 3, triaged, approved);

  slack.status = 500;
  await expect(slack.announce()).rejects.toThrow(/^The webhook in DOCKET_NOTIFY_URL answered 500\.$/);
  slack.status = 200;
  await Promise.all([slack.announce(), slack.announce()]);
  for (let round = 0; round < 2; round++) {
    await append(db, id, () => [approved, handedOff]);
    await slack.announce();
    await slack.announce();
  }

  const [first, ...rest] = slack.posts.map(({ blocks }) => blocks[0].text.text);
  expect(first).toMatchInlineSnapshot(`
    "2 cases need a maintainer.
    • <https://docket.example/console/cases/1|demo-org/library#1> awaits approval: \`&lt;!channel&gt; 'a' &amp; b\`
    • <https://docket.example/console/cases/2|demo-org/library#2> awaits approval"
  `);
  expect(rest).toEqual([1, 2].map(() => expect.stringContaining("#1> was handed over")));
});

test("Discord gets one message within its limit, with mentions off", async ({ database: { db } }) => {
  const discord = await channel(db, "/api/webhooks/1/secret");
  for (let subject = 1; subject <= 12; subject++)
    await seedCase(db, subject, titled("@everyone ".repeat(25)), triagedAgain);

  await discord.announce();

  expect(discord.posts).toMatchObject([{ allowed_mentions: { parse: [] } }]);
  const [{ content }] = discord.posts;
  expect(content).toMatch(/^12 cases need a maintainer\.\n.*And \d more in \[the inbox\]/s);
  expect(content.length).toBeLessThanOrEqual(2000);
});
