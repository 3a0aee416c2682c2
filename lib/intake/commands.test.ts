import { expect, test } from "vitest";
import { parseCommand } from "./commands.ts";

test.for([
  ["@docket", { name: "start", env: {} }],
  [
    "\r\n  @Docket, please reproduce this with `TZ=Asia/Tokyo`.\r\n",
    { name: "start", goal: "reproduce", env: { TZ: "Asia/Tokyo" } },
  ],
  ["@docket[bot] Fix!", { name: "start", goal: "fix", env: {} }],
  ["@docket\u00a0please **stop**.", { name: "stop" }],
  ["@docket budget $2.50", { name: "budget", usd: 2.5 }],
  ["@docket stop working on this, I have a fix", { name: "stop" }],
  ["@docket budget", { name: "budget", usd: 5 }],
  ["@docket budget 1,000", { name: "budget", usd: 1000 }],
  ["@docket budget 2,50$ please", { name: "budget", usd: 2.5 }],
  ["@docket - stop", { name: "stop" }],
  ["@docket\n\nstop", { name: "stop" }],
  ["@docket fix\n\n> A=quoted\n\nUse TZ=UTC", { name: "start", goal: "fix", env: { TZ: "UTC" } }],
])("%j is a command", ([comment, command]) => {
  expect(parseCommand(comment, "docket")).toEqual(command);
});

test.for([
  "Should we ask @docket fix?",
  "> @docket fix",
  "```\n@docket fix\n```",
  "    @docket fix",
  "`@docket fix`",
  "- @docket fix",
  "<!-- @docket fix -->",
  "@docket cancel the timer in the finally block",
  "@docket publish only after you add a test",
  "@docket budget is not the problem here",
  "@docket budget -3",
  "@docket-other fix",
  "@docket/team fix",
  "",
])("%j is not", (comment) => {
  expect(parseCommand(comment, "docket")).toBeUndefined();
});
