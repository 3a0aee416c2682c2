/** The reviews that count: maintainers', and the configured review bot's. */
import type { Finding } from "#lib/cases/events.ts";
import type { Review } from "#lib/cases/reading.ts";
import type { Forge } from "#lib/github/forge.ts";
import { reader } from "./pull.ts";

export type FullReview = Review & { id: number; body: string; findings: Finding[] };

const states: Record<string, Review["state"]> = {
  APPROVED: "approved",
  CHANGES_REQUESTED: "changes-requested",
  COMMENTED: "commented",
  DISMISSED: "dismissed",
};

const couldNotReview =
  /\b(unable to|failed to|could not|couldn't|wasn't able to) review|review (has )?failed|encountered an error/i;

/** Oldest first. */
export async function readReviews(
  forge: Forge,
  number: number,
  bot: string | undefined,
): Promise<FullReview[]> {
  const { paginate, at } = reader(forge);
  const where = { ...at, pull_number: number, per_page: 100 };
  const reviews = await paginate("GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews", where);
  if (reviews.length === 0) return [];
  const comments = await paginate("GET /repos/{owner}/{repo}/pulls/{pull_number}/comments", where);

  const roles = new Map<string, Review["role"] | undefined>();
  for (const { user } of reviews) {
    if (!user || roles.has(user.login)) continue;
    const isMaintainer = user.type !== "Bot" && (await forge.canWrite({ login: user.login }));
    roles.set(
      user.login,
      user.login.toLowerCase() === bot ? "reviewer" : isMaintainer ? "maintainer" : undefined,
    );
  }

  return reviews.flatMap(({ id, user, body, state: given, commit_id: commit }) => {
    const role = user && roles.get(user.login);
    const state = states[given];
    if (!user || !role || !state) return [];
    const inline = comments.filter(({ pull_request_review_id }) => pull_request_review_id === id);
    // GitHub wraps each reply in a review. The bot's is no review, and to answer it would never end.
    if (
      role === "reviewer" &&
      !body &&
      inline.length > 0 &&
      inline.every(({ in_reply_to_id }) => in_reply_to_id)
    )
      return [];
    const findings: Finding[] = inline.map((comment) => ({
      // A reply must name its thread's first comment.
      thread: Number(comment.in_reply_to_id ?? comment.id),
      place: [comment.path, comment.line ?? comment.original_line].filter(Boolean).join(":"),
      body: comment.body,
    }));
    const hasFailed =
      role === "reviewer" &&
      state === "commented" &&
      !findings.length &&
      couldNotReview.test(body.slice(0, 300));
    return [
      { id: Number(id), by: user.login, role, state: hasFailed ? "failed" : state, commit, body, findings },
    ];
  });
}

/** Each person's last word. A plain comment lifts no decision, except the bot's on an older commit. */
export function standingReviews(reviews: FullReview[]): Review[] {
  const standing = new Map<string, Review>();
  const decides = ({ state }: Review) => state !== "commented" && state !== "failed";
  for (const { by, role, state, commit } of reviews) {
    const [last, review] = [standing.get(by), { by, role, state, commit }];
    const isKept =
      last && decides(last) && !decides(review) && (role === "maintainer" || last.commit === commit);
    if (!isKept) standing.set(by, review);
  }
  return [...standing.values()];
}
