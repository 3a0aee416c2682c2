/** Every tool that the author has. The list never changes during a case, which keeps it cached. */
import { type ToolSet, tool } from "ai";
import { z } from "zod";

const described = <Shape extends z.ZodRawShape>(description: string, shape: Shape) =>
  z.object(shape).describe(description);

const path = z.string().min(1).max(1000).describe("Relative to the repository's root");
const prose = (description: string) => z.string().min(1).max(4000).describe(description);

// Settings that change what a program sees, and cannot change which code runs.
const harmlessVariable = /^(TZ|LANG|LANGUAGE|LC_[A-Z]+|NODE_ENV|NO_COLOR|FORCE_COLOR|COLUMNS|TERM)$/;

const howToRun = {
  script: z
    .object({ command: z.string().min(1).max(500), files: z.array(path).min(1) })
    .optional()
    .describe("Only where no test fits: your script's files, and a command that fails while the bug exists"),
  env: z
    .array(z.object({ name: z.string().regex(harmlessVariable), value: z.string().max(200) }))
    .optional()
    .describe("Variables without which the test does not fail, such as TZ"),
};

const schemas = {
  read: described("Read a file, with line numbers.", {
    path,
    from: z.number().int().positive().optional().describe("The first line"),
    lines: z.number().int().positive().optional().describe("How many; 400 by default"),
  }),
  search: described("Search the repository's files for an extended regular expression.", {
    pattern: z.string().min(1).max(1000),
    path: path.optional().describe("A folder or glob to search in"),
  }),
  write: described("Create or replace a file.", { path, content: z.string() }),
  edit: described("Replace text that occurs exactly once in a file.", {
    path,
    old: z.string().min(1),
    new: z.string(),
  }),
  bash: described(
    "Run a command in the repository's root. There is no network, and background jobs end with it.",
    {
      command: z.string().min(1).max(50_000),
      timeoutSeconds: z.number().int().positive().max(900).optional().describe("120 by default"),
    },
  ),
  plan: described("Replace your short plan, which people see in the progress comment.", {
    steps: z.array(z.object({ text: z.string().min(1).max(160), done: z.boolean() })).max(8),
  }),
  reply: described("Answer someone who spoke to you, in a new comment.", {
    text: prose("The comment"),
    thread: z.number().int().optional().describe("To answer a review comment: its thread"),
  }),
  confirm: described("Record that the reporter says the fix works for them.", {
    commentId: z.number().int().describe("The reporter's own comment that says so"),
  }),
  merge_target: described(
    "Merge the target branch into the work tree, leaving markers where they conflict.",
    {},
  ),
  read_issue: described("Read an issue or pull request of this repository, with its comments.", {
    number: z.number().int().positive(),
  }),
  connector: described(
    "Read from a service such as Linear or Notion, or ask to write to it. The operation `help` lists the others.",
    {
      service: z.string().max(50),
      operation: z.string().max(100),
      input: z.record(z.string(), z.unknown()).optional(),
    },
  ),
  status: described("Read the case's status: goal, last proof, pull request and budget.", {}),
  prove: described(
    "Have Docket prove your changes as they stand, and tell you the verdict. Ends your turn.",
    howToRun,
  ),
  submit: described("Hand in your changes. Docket proves them and acts on the verdict. Ends your turn.", {
    summary: prose("What goes wrong and why, in two or three sentences"),
    title: z.string().min(1).max(100).optional().describe("For a fix: the pull request's title"),
    fix: prose("For a fix: what you changed").optional(),
    revision: z
      .string()
      .min(1)
      .max(100)
      .optional()
      .describe("On an open pull request: this commit's subject. The other fields describe the whole change"),
    unproven: prose("Only where no test can show the change, such as in docs: why not").optional(),
    ...howToRun,
  }),
  ask_reporter: described("Ask the reporter for what is missing. Ends your turn.", {
    question: prose("Specific questions"),
  }),
  decline: described("End the case, because this is no bug or no work for you.", { reason: prose("Why") }),
  hand_off: described("Pass the case to a maintainer. Ends your turn.", {
    reason: prose("What you found, what you tried, and what you need"),
  }),
};

export type ToolName = keyof typeof schemas;
export type ToolInput<Name extends ToolName> = z.output<(typeof schemas)[Name]>;
export type ToolCall<Name extends ToolName = ToolName> = {
  [N in Name]: { name: N; input: ToolInput<N> };
}[Name];

/** They have no `execute`: a reply is stored first, and its calls then run as steps of their own. */
export const authorTools: ToolSet = Object.fromEntries(
  Object.entries<z.ZodObject>(schemas).map(([name, schema]) => [
    name,
    tool({ description: schema.description ?? name, inputSchema: z.object(schema.shape) }),
  ]),
);

/** Returns the call, or what is wrong with it. */
export function parseToolCall(name: string, input: unknown): ToolCall | string {
  if (!Object.hasOwn(schemas, name)) return `There is no tool named ${name}.`;
  const parsed = schemas[name as ToolName].safeParse(input);
  if (!parsed.success) return `The input is not valid.\n${z.prettifyError(parsed.error)}`;
  if (name !== "write" && name !== "edit" && /(?<!\\)(\\\\)*\\u0000/.test(JSON.stringify(parsed.data))) {
    return "The input holds a NUL character.";
  }
  return { name, input: parsed.data } as ToolCall;
}
