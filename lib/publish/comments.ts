import { ifMissing } from "#lib/github/client.ts";
import type { Forge } from "#lib/github/forge.ts";
import type { Sender } from "./sender.ts";

type Comment = { on: number; body: string; marker: string };

export const writer = (forge: Forge) => forge.connect({ issues: "write", pull_requests: "write" });

const opening = (marker: string) => `<!-- docket:${marker} -->`;
const marked = ({ marker, body }: Comment) => `${opening(marker)}\n${body}`;

/** Anyone can copy a marker, so the author must be Docket too. */
async function findOwn({ on, marker }: Comment, forge: Forge): Promise<number | undefined> {
  const login = await writer(forge).login();
  const comments = await forge.comments(on);
  return comments.find(({ author, body }) => author === login && body.startsWith(opening(marker)))?.id;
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
    if (await edit(facts.commentIds[write.on], write, forge)) return [];
    const commentId =
      (await edit(await findOwn(write, forge), write, forge)) ??
      (write.editOnly ? undefined : await create(write, forge));
    return commentId === undefined ? [] : [{ type: "comment-posted", on: write.on, commentId }];
  },
};

export const reply: Sender<"reply"> = {
  look: async (write, { forge }) => ((await findOwn(write, forge)) ? [] : undefined),
  async send(write, { forge }) {
    await create(write, forge);
    return [];
  },
};
