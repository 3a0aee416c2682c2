import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseCommand } from "./commands.ts";

fc.configureGlobal({ seed: 1, numRuns: 200 });

const parse = (comment: string) => parseCommand(comment, "docket");
const oneOf = fc.constantFrom;

const command = oneOf(
  ...["stop", "publish", "waive"].map((name) => [name, { name }]),
  ...["fix", "reproduce", "prove", "bisect"].map((goal) => [goal, { name: "start", goal, env: {} }]),
  ["cancel", { name: "stop" }],
  ["budget", { name: "budget", usd: 5 }],
);
const markdown = fc
  .array(oneOf("@docket", "stop", "fix", "A=b", "1", ...'*_`[]()<>!#-\\&"|~ \n\r\t\0\ud800', "```", "<!--"))
  .map((pieces) => pieces.join(""));

test("a command is the same however it is spaced, cased, stressed and ended", async () => {
  const typing = fc.record({
    before: oneOf("", "  ", "\r\n"),
    mention: fc.mixedCase(oneOf("@docket", "@docket[bot]", "@docket,", "@docket:")),
    gap: oneOf(" ", "\t", "\u00a0", "\n", "\r\n", "  \n", "\n\n", " - ", " please ", " Please, "),
    stress: oneOf("", "*", "**", "`"),
    after: oneOf(
      "",
      ".",
      "!",
      " ",
      " please",
      "\nThanks",
      "\r\n\r\n> An earlier mail",
      " <!-- sent by mail -->",
    ),
  });
  await fc.assert(
    fc.property(
      command,
      typing,
      fc.boolean(),
      ([verb, meant], { before, mention, gap, stress, after }, loud) => {
        const word = stress + (loud ? verb.toUpperCase() : verb) + stress;
        expect(parse(before + mention + gap + word + after)).toEqual(meant);
      },
    ),
  );
});

test("nothing is a command in a quote, a list, code or HTML, or after other words", async () => {
  const opening = oneOf(
    "> ",
    "- ",
    "1. ",
    "    ",
    "\t",
    "```\n",
    "~~~\n",
    "`",
    "<!-- ",
    "# ",
    "\\",
    "Ask ",
    "[",
  );
  await fc.assert(
    fc.property(opening, command, markdown, (before, [verb], rest) => {
      expect(parse(`${before}@docket ${verb}${rest}`)).toBeUndefined();
    }),
  );
});

test("whatever follows the name, only the word for it stops, publishes, waives or spends", async () => {
  await fc.assert(
    fc.property(markdown, (rest) => {
      const allowed = rest.includes("stop") ? [undefined, "start", "stop"] : [undefined, "start"];
      expect(allowed).toContain(parse(`@docket ${rest}`)?.name);
    }),
  );
});

test("an amount is read as it was written, or not at all", async () => {
  const cents = fc.integer({ min: 1, max: 99_999_999 });
  await fc.assert(
    fc.property(cents, oneOf("en-US", "de-DE", "en-IN"), fc.boolean(), (amount, locale, useGrouping) => {
      const usd = amount / 100;
      const read = parse(`@docket budget $${usd.toLocaleString(locale, { useGrouping })}`);
      if (read || locale === "en-US" || !useGrouping) expect(read).toEqual({ name: "budget", usd });
    }),
    { examples: [[100_000, "de-DE", true]] },
  );
});

test("variables in code keep their values", async () => {
  const variables = fc.dictionary(
    fc.stringMatching(/^[A-Z][A-Z0-9_]{0,8}$/),
    fc.stringMatching(/^[\w*=<>/:&-]*$/),
  );
  await fc.assert(
    fc.property(variables, oneOf(" ", ", ", "\n", "\n\n"), (env, gap) => {
      const pairs = Object.entries(env).map(([name, value]) => `\`${name}=${value}\``);
      expect(parse(["@docket fix", ...pairs].join(gap))).toEqual({ name: "start", goal: "fix", env });
    }),
  );
});
