/** The settings that there are, with their defaults. */
import { z } from "zod";

const text = z.string({ error: "expected text" });
const flag = z.stringbool({ error: "expected true or false" });
const amount = z.coerce.number({ error: "expected a number, such as 2.50" }).nonnegative();
const share = z.coerce.number({ error: "expected a number from 0 to 1" }).min(0).max(1);
const list = z.union([z.array(text), text.transform((item) => [item])], { error: "expected a list" });
const login = text.transform((name) => name.replace(/^@/, ""));
/** Always an App: a person who has the same name must not be taken for it. */
const bot = login.transform((name) => `${name.toLowerCase().replace(/\[bot\]$/, "")}[bot]`);
const label = (name: string) => text.max(50).default(name);

const sections = {
  budget: z.strictObject({
    perCase: amount.default(10),
    perDay: amount.default(50),
    perMonth: amount.default(300),
  }),
  labels: z.strictObject({
    fix: label("docket"),
    reproduce: label("docket:reproduce"),
    reproduced: label("docket:reproduced"),
    notReproduced: label("docket:not-reproduced"),
    skipped: label("docket:skipped"),
    failed: label("docket:failed"),
    awaitingReporter: label("docket:awaiting-reporter"),
    verified: label("docket:verified"),
  }),
  triage: z.strictObject({ confidence: share.default(0.8) }),
  intake: z.strictObject({
    auto: flag.default(false),
    goal: z.enum(["fix", "reproduce"]).default("fix"),
    confidence: share.default(0.8),
    maxSize: z.enum(["small", "medium", "large"]).default("small"),
    perDay: amount.default(10),
    perReporterPerDay: amount.default(2),
    maintainers: flag.default(false),
    triageRole: flag.default(false),
  }),
  review: z.strictObject({
    bot: bot.optional(),
    ask: text.optional(),
    deadlineMinutes: amount.default(30),
  }),
  screen: z.strictObject({
    onFailure: z.enum(["hold", "warn"]).default("hold"),
    onPartial: z.enum(["hold", "hold-outgoing", "warn"]).default("hold-outgoing"),
  }),
  preview: z.strictObject({ check: text, bot, host: text }),
};

export const settingsFile = z.strictObject({
  dryRun: flag.default(false),
  install: text.optional(),
  build: text.optional(),
  test: text.optional(),
  env: z.record(z.string().regex(/^[A-Za-z_]\w*$/), text).optional(),
  services: text.optional(),
  toolchain: z.record(z.string(), text).optional(),
  registries: list.optional(),
  suite: z.enum(["all", "packages", "changed"]).optional(),
  instructions: text.optional(),
  changeset: text.optional(),
  signOff: text.regex(/^[^<>\n]+ <[^<>\s]+>$/, "expected Name <email>").optional(),
  targetBranch: text.optional(),
  protectedPaths: list.default([]),
  maxPatchKb: amount.default(512),
  maxPatchFiles: amount.default(50),
  areas: z.record(z.string(), list).default({}),
  assignee: login.optional(),
  proveAll: flag.default(false),
  checksDeadlineMinutes: amount.default(120),
  triage: sections.triage.prefault({}),
  intake: sections.intake.prefault({}),
  screen: sections.screen.prefault({}),
  connectors: list.default([]).transform((names) => names.map((name) => name.toLowerCase())),
  review: sections.review.prefault({}),
  preview: sections.preview.optional(),
  budget: sections.budget.prefault({}),
  labels: sections.labels.prefault({}),
});

export const settingsShape = settingsFile.transform(
  ({ install, build, test, env, services, toolchain, registries, suite, ...rest }) => ({
    ...rest,
    project: { install, build, test, env, services, toolchain, registries, suite },
  }),
);

export const knownKeys = [settingsFile, ...Object.values(sections)].flatMap((section) =>
  Object.keys(section.shape),
);
