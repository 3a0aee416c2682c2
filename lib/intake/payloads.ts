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
    owner: z.object({ id: z.number(), login: z.string() }),
    private: z.boolean(),
  }),
});

/** An issue or a pull request, as it was when the delivery was made. */
const thread = z
  .object({
    number: z.number(),
    title: z.string(),
    body: text,
    user: person,
    html_url: text,
    created_at: text,
    updated_at: z.string(),
    pull_request: z.object({}).nullish(),
    head: z.object({}).nullish(),
  })
  .transform(
    ({ number, title, body, user, html_url: url, created_at, updated_at: at, pull_request, head }) => ({
      number,
      at,
      createdAt: created_at || at,
      report: { title, body, author: user.login },
      isByBot: user.isBot,
      pull: pull_request || head ? { number, url } : undefined,
    }),
  );

const change = z.object({
  label: z.object({ name: z.string() }).nullish(),
  assignee: z.object({ login: z.string() }).nullish(),
});

export const issuesPayload = change.extend({ issue: thread });
export const pullPayload = change.extend({ pull_request: thread });
export const reviewPayload = z.object({ pull_request: z.object({ number: z.number() }) });

export const commentPayload = z.object({
  issue: thread,
  comment: z.object({ id: z.number(), body: text, created_at: z.string() }),
});

/** Something that CI says about a commit. Checks on forks name no pull request, so only the commit can match. */
export const commitNews: z.ZodType<{ commit: string; isDone: boolean; check?: string; isJob?: boolean }> =
  z.union([
    z
      .object({
        check_run: z.object({
          head_sha: z.string(),
          name: z.string(),
          status: z.string(),
          app: z.object({ slug: text }).nullish(),
        }),
      })
      .transform(({ check_run: run }) => ({
        commit: run.head_sha,
        check: run.name,
        isJob: run.app?.slug === "github-actions",
        isDone: run.status === "completed",
      })),
    z
      .object({ sha: z.string(), context: z.string(), state: z.string() })
      .transform(({ sha, context, state }) => ({ commit: sha, check: context, isDone: state !== "pending" })),
    z
      .object({ workflow_run: z.object({ head_sha: z.string(), status: z.string().nullable() }) })
      .transform(({ workflow_run: run }) => ({ commit: run.head_sha, isDone: run.status === "completed" })),
    z
      .object({ deployment: z.object({ sha: z.string() }) })
      .transform(({ deployment }) => ({ commit: deployment.sha, isDone: true })),
  ]);

export const labelPayload = z.object({ changes: z.object({ name: z.object({}).optional() }).optional() });

export const pushPayload = z.object({ ref: z.string() });

const added = z.array(z.object({ id: z.number(), name: z.string(), full_name: z.string() })).default([]);

export const installationPayload = z.object({
  installation: z.object({ id: z.number(), target_id: z.number() }),
  repositories: added,
  repositories_added: added,
});

export type Envelope = z.output<typeof envelope>;
export type Thread = z.output<typeof thread>;
export type Change = z.output<typeof change>;
export type CommentPayload = z.output<typeof commentPayload>;
