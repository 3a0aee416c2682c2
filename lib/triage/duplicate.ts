import type { Report } from "./issue.ts";
import type { Match } from "./similar.ts";
import { termsOf, tokensOf } from "./words.ts";

const leastSimilarity = 0.8;

const fillers = new Set(
  termsOf("a an the is are in on at of to for from with by and or when while after if it my"),
);

/** The match that the report repeats, if one is close enough to say so in public. */
export function duplicateAmong({ title }: Report, matches: Match[]): Match | undefined {
  return matches
    .filter((match) => match.similarity >= leastSimilarity && titlesAgree(title, match.title))
    .sort((one, other) => other.similarity - one.similarity || one.number - other.number)[0];
}

function titlesAgree(one: string, other: string): boolean {
  const [ones, others] = [subjectOf(one), subjectOf(other)];
  const shared = ones.intersection(others).size / Math.min(ones.size, others.size);
  // One of a series of chores is a copy of the last, with the module or the version swapped.
  const swapped = (shared >= 0.7 && shared < 1) || (namesMore(one, other) && namesMore(other, one));
  // Bodies can be alike through a pasted environment alone, or a template that is not yet known.
  return shared >= 0.3 && !swapped;
}

const subjectOf = (title: string) => new Set(termsOf(title)).difference(fillers);

/** Whether `title` has a version or an identifier that `other` lacks. */
function namesMore(title: string, other: string): boolean {
  const known = new Set(tokensOf(other.toLowerCase()));
  return tokensOf(title).some(
    (token) => /\p{N}|\p{Ll}\p{Lu}/u.test(token) && !known.has(token.toLowerCase()),
  );
}
