import { expect } from "vitest";
import { test } from "#testing/docket.ts";
import { readReviews, standingReviews } from "./reviews.ts";

const bot = "reviewer[bot]";
const inline = [{ path: "new.md", line: 1, body: "Why?" }];

async function openPull({ repo, docket, github }) {
  github.holdWebhooks();
  await repo.commit({ branch: "topic", files: { "new.md": "new\n" } });
  const pull = await repo.openPull({ by: "outsider", title: "A change", head: "topic" });
  const forge = docket.forge({
    id: repo.id,
    installationId: repo.installationId,
    owner: "demo-org",
    name: "library",
  });
  return { pull, forge, read: () => readReviews(forge, pull.number, bot) };
}

test("more than 100 reviews, review comments and comments are read whole", async ({
  repo,
  docket,
  github,
}) => {
  const { pull, forge, read } = await openPull({ repo, docket, github });
  for (let count = 0; count < 120; count++) {
    await pull.review({ state: "COMMENTED", comments: inline });
    await pull.comment("Well?");
  }
  await pull.review({ state: "CHANGES_REQUESTED", body: "No." });

  const reviews = await read();
  expect(reviews.flatMap(({ findings }) => findings)).toHaveLength(120);
  expect(standingReviews(reviews)).toMatchObject([{ state: "changes-requested" }]);
  expect(await forge.comments(pull.number)).toHaveLength(120);
});

test("a dismissed approval brings no old request back, and the bot's reply in a thread is no review", async ({
  repo,
  docket,
  github,
}) => {
  const { pull, read } = await openPull({ repo, docket, github });
  const request = await pull.review({ state: "CHANGES_REQUESTED", comments: inline });
  await pull.dismissReview((await pull.review({ state: "APPROVED" })).id);
  await pull.reply(request.comments[0].id, "Thanks for the answer!", { by: bot });

  expect(standingReviews(await read())).toMatchObject([{ by: "maintainer", state: "dismissed" }]);
});
