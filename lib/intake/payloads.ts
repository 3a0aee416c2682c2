/** The parts of GitHub's webhooks that Docket reads. */
import { z } from "zod";

const person = z
  .object({ login: z.string(), type: z.string().optional() })
  .nullish()
  .transform((user) => ({ login: user?.login ?? "ghost", isBot: user?.type === "Bot" }));

const text = z
  .string()
  .nullish()
  .transform((value) => value ?? "");

export const envelope = z.object({
  action: z.string().optional(),
  sender: person,
  installation: z.object({ id: z.number() }),
  repository: z.object({
    id: z.number(),
    name: z.string(),
    owner: z.object({ login: z.string() }),
    private: z.boolean(),
    default_branch: z.string().optional(),
  }),
});

const issue = z.object({
  number: z.number(),
  title: z.string(),
  body: text,
  user: person,
  updated_at: z.string(),
  pull_request: z.object({}).nullish(),
});

export const issuesPayload = z.object({ issue, label: z.object({ name: z.string() }).optional() });

export const commentPayload = z.object({
  issue,
  comment: z.object({ id: z.number(), body: text, created_at: z.string() }),
});

export const pullPayload = z.object({
  pull_request: z.object({ number: z.number(), merged: z.boolean().nullish(), updated_at: z.string() }),
  label: z.object({ name: z.string() }).optional(),
});

export const pushPayload = z.object({ ref: z.string() });

export const installationPayload = z.object({ installation: z.object({ id: z.number() }) });

export type Envelope = z.output<typeof envelope>;
export type IssuePayload = z.output<typeof issue>;
