import { expect, test } from "vitest";
import { foldEvents } from "./facts.ts";
import { isListed, statusOf } from "./status.ts";

const report = { title: "A bug", body: "", author: "reporter" };
const approved = (goal, rest) => ({
  type: "approved",
  goal,
  by: "maintainer",
  via: "label",
  at: "",
  report,
  ...rest,
});
const begun = (goal) => [
  { type: "reported", issue: 1, report, at: "" },
  { type: "triaged", triage: { kind: "bug", size: "small", vulnerability: false } },
  approved(goal),
  { type: "started", commit: "base", branch: "main" },
];
const submitted = (verdict) => [
  {
    type: "sealed",
    seen: 4,
    candidate: { id: 1, purpose: "submit", tree: "tree", change: { title: "Fix", fix: "It." } },
  },
  { type: "proved", candidateId: 1, proof: { verdict } },
];
const compared = { type: "compared", candidateId: 1, doubt: null };
const open = [
  ...begun("fix"),
  ...submitted("proven"),
  compared,
  { type: "pushed", candidateId: 1, commit: "one", branch: "topic" },
  { type: "pull-opened", number: 2, url: "" },
];
const read = (rest) => ({
  type: "read",
  reading: {
    head: "one",
    mergeable: true,
    required: [],
    others: { shown: [] },
    reviews: [],
    previews: [],
    overdue: {},
    ...rest,
  },
});
const pushed = { type: "head-moved", commit: "two", target: "main", mergeBase: "base", conflicts: [] };
const proved = (verdict) => ({ type: "head-proved", commit: "two", proof: { verdict } });
const rested = { type: "rested", seen: 99 };

const fold = (events) =>
  foldEvents(events.map((event, index) => ({ ...event, id: index + 1, loggedAt: "2030-01-01" })));

test.for([
  ["a proven fix is published", [...begun("fix"), ...submitted("proven"), compared], "publishing"],
  [
    "a reproduction is not, even if the goal grows meanwhile",
    [...begun("reproduce"), ...submitted("reproduced"), approved("fix"), compared],
    "fixing",
  ],
  [
    "a budget that ends before the comparison pauses it",
    [...begun("fix"), ...submitted("proven"), { type: "budget-spent", scope: "day" }],
    "budget-spent",
  ],
  ["a clean reading of the head is ready", [...open, read()], "ready-for-review"],
  ["a reading of another head is not", [...open, read(), pushed, proved("proven"), rested], "awaiting-ci"],
  [
    "an old head whose merge is being worked out again only waits",
    [...open, read({ mergeable: null, overdue: { checks: true } })],
    "awaiting-ci",
  ],
  [
    "a push after a hand-off is proven",
    [...open, { type: "handed-off", cause: "author" }, pushed],
    "proving",
  ],
  [
    "asking again repeats a proof that fell short",
    [...open, pushed, proved("flaky"), approved("fix", { comment: { id: 1 } })],
    "proving",
  ],
])("%s", ([, events, status]) => {
  expect(statusOf(fold(events))).toBe(status);
});

test("an approval after a failed triage has it tried again, before anything is listed", () => {
  const facts = fold([begun()[0], { type: "triage-skipped", cause: "failed" }, approved("fix")]);
  expect([statusOf(facts), isListed(facts)]).toEqual(["triaging", false]);
});
