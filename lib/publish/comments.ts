import { ifMissing } from "#lib/github/client.ts";
import type { Forge } from "#lib/github/forge.ts";
import type { Sender } from "./sender.ts";

type Comment = { on: number; body: string; marker: string };

export const writer = (forge: Forge) => forge.connect({ issues: "write", pull_requests: "write" });

const tag = (marker: string) => `<!-- docket:${marker} -->`;
// It comes last, as a review bot looks for its command at the start.
const marked = ({ marker, body }: Comment) => `${body.trimEnd()}\n\n${tag(marker)}`;

/** Anyone can copy a marker, so the author must be Docket too. */
async function findOwn({ on, marker }: Comment, forge: Forge): Promise<number | undefined> {
  const login = await writer(forge).login();
  const comments = await forge.comments(on);
  return comments.find(({ author, body }) => author === login && body.trimEnd().endsWith(tag(marker)))?.id;
}

async function create(comment: Comment, forge: Forge): Promise<number> {
  const { request, at } = writer(forge);
  const { data } = await request("POST /repos/{owner}/{repo}/issues/{issue_number}/comments", {
    ...at,
    issue_number: comment.on,
    body: marked(comment),
  });
  return Number(data.id);
}

/** Returns the id, or undefined if there is no such comment. */
async function edit(id: number | undefined, comment: Comment, forge: Forge): Promise<number | undefined> {
  if (id === undefined) return;
  const { request, at } = writer(forge);
  const edited = await request("PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}", {
    ...at,
    comment_id: id,
    body: marked(comment),
  }).catch(ifMissing);
  return edited && id;
}

export const progress: Sender<"progress"> = {
  async send(write, { forge, facts }) {
    if (await edit(facts.commentIds[`${write.marker}:${write.on}`], write, forge)) return [];
    const commentId =
      (await edit(await findOwn(write, forge), write, forge)) ??
      (write.editOnly ? undefined : await create(write, forge));
    return commentId === undefined
      ? []
      : [{ type: "comment-posted", on: write.on, marker: write.marker, commentId }];
  },
};

export const reply: Sender<"reply"> = {
  async look(write, { forge }) {
    if (!write.thread) return (await findOwn(write, forge)) ? [] : undefined;
    const { paginate, at, login } = writer(forge);
    const [self, comments] = await Promise.all([
      login(),
      paginate("GET /repos/{owner}/{repo}/pulls/{pull_number}/comments", {
        ...at,
        pull_number: write.on,
        per_page: 100,
      }),
    ]);
    return comments.some(({ user, body }) => user?.login === self && body === marked(write)) ? [] : undefined;
  },
  async send(write, { forge }) {
    const { request, at } = writer(forge);
    if (!write.thread) await create(write, forge);
    else {
      await request("POST /repos/{owner}/{repo}/pulls/{pull_number}/comments/{comment_id}/replies", {
        ...at,
        pull_number: write.on,
        comment_id: write.thread,
        body: marked(write),
      });
    }
    return [];
  },
};
