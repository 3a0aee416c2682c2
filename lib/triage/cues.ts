/** What the kinds sound like in any project. It is all that decides until a repository has labelled issues. */
import { type Kind, kinds } from "./kinds.ts";
import { plainText } from "./words.ts";

export type FoundCue = { name: string; kind: Kind; weight: number };

type Cue = { kind: Kind; pattern: RegExp; inTitle: number; inBody: number };

const cue = (kind: Kind, inTitle: number, inBody: number, words: string): Cue => ({
  kind,
  inTitle,
  inBody,
  pattern: new RegExp(`(?<!\\w)(?:${words})(?!\\w)`, "m"),
});

const cues: Cue[] = [
  cue("bug", 3, 1, "bugs?|regression|regressed"),
  cue(
    "bug",
    2,
    1,
    "crash\\w*|segfault|segmentation fault|panics?|hangs?|freez\\w+|deadlock|leaks?|overflow|abort\\w*",
  ),
  cue(
    "bug",
    2,
    1,
    "broken?|breaks|incorrect\\w*|wrong\\w*|unexpected\\w*|inconsistent\\w*|corrupt\\w*|flaky|intermittent\\w*",
  ),
  cue("bug", 1.5, 0.5, "fail\\w*|throws?|\\w*exception|\\w*errors?|assert\\w*|invalid"),
  cue(
    "bug",
    1.5,
    0.5,
    "does ?n'?o?t|is ?n'?o?t|not|no longer|won'?t|stopped|missing|ignore[sd]|disappears?|stuck",
  ),
  cue("bug", 2, 0.5, "fix\\w*"),
  cue(
    "bug",
    0,
    1,
    "to reproduce|repro\\w* steps|actual (?:behaviou?r|result|output)|used to work|(?:expected|actual):",
  ),
  cue("feature", 4, 2, "feature request|enhancement|proposal|rfc|suggestion|feat"),
  cue("feature", 2, 0.5, "features?|ideas?|propose|suggest|wish"),
  cue(
    "feature",
    3,
    0.5,
    "^(?:[^:\\]\\n]{1,30}[:\\]] *)?(?:please )?(?:add|allow|support|implement|provide|enable|expose|introduce|make|improve|offer|let|use|show|consider)",
  ),
  cue(
    "feature",
    2,
    0.5,
    "add(?:ed|ing)?|support for|option to|ability to|a way to|configurable|customi[sz]\\w+|optimi[sz]\\w+|improve\\w*|better",
  ),
  cue(
    "feature",
    2,
    2,
    "(?:would|'d|will|might|could) be (?:\\w+ )?(?:nice|great|useful|helpful|good|cool|better|convenient|awesome|handy)|nice to have",
  ),
  cue(
    "feature",
    1,
    1,
    "(?:would|i'd|we'd) (?:like|love)|(?:we|you) (?:should|could|need to)|(?:can|could|should) we|should be (?:able|possible)|let's",
  ),
  cue(
    "feature",
    0,
    1,
    "use ?cases?|motivation|alternatives?|there(?:'s| is) (?:currently )?no way|currently|would (?:allow|help|make)",
  ),
  cue("question", 4, 1, "questions?"),
  cue("question", 4, 1.5, "how (?:to|do|does|can|could|should|would|i)"),
  cue("question", 2, 0.5, "^(?:how|why|what|where|which|is|are|does|do|can)"),
  cue("question", 2, 0.7, "\\w*[^\\w\\n]{0,3}\\?(?= |$)"),
  cue(
    "question",
    1,
    1,
    "is (?:it possible|there (?:a|any)|this (?:expected|normal|intended))|wondering|(?:can|could|should|do) i",
  ),
  cue(
    "question",
    2,
    1.5,
    "(?:please|pls|plz|need|any|kindly) (?:help|advi[sc]e)|help me|any(?:one|body)|some(?:one|body) (?:help|explain|tell)|any ideas?|in advance",
  ),
  cue(
    "question",
    1,
    1.5,
    "doing (?:something )?wrong|am i|i(?:'m| am) (?:new|a beginner|confused)|do(?:n'?t| not) (?:know|understand)",
  ),
  cue(
    "question",
    1,
    0.7,
    "i(?:'m| am| was| have| have been|'ve)? (?:trying|tried|using|getting|facing)|i (?:can'?t|cannot|want to)|my",
  ),
  cue("question", 0.7, 0.3, "unable to|can'?t|cannot|help|problem|install\\w*|hi|hello|thanks?"),
  cue(
    "documentation",
    4,
    0.5,
    "docs?|documentation|undocumented|readme|javadocs?|docstrings?|changelog|^document",
  ),
  cue("documentation", 3, 1, "typos?|misspel\\w+|(?:broken|dead) links?|tutorial"),
  cue("task", 4, 0.5, "chore|refactor\\w*|clean ?up|tracking issue|tech(?:nical)? debt"),
  cue(
    "task",
    3.5,
    0,
    "^(?:[^:\\]\\n]{1,30}[:\\]] *)?(?:bump|upgrade|migrate|rename|remove|deprecate|release)",
  ),
  cue(
    "spam",
    4,
    3,
    "casino|betting|viagra|escorts?|payday loans?|(?:buy|order) (?:now|cheap)|promo code|earn money|free followers",
  ),
  cue(
    "spam",
    3,
    2,
    "(?:customer (?:care|service)|helpline|toll.free) (?:phone )?number|limited time offer|whatsapp (?:me|us)",
  ),
];

/** The cues that a report holds, each with its weight for its kind. */
export function cuesIn(title: string, prose: string): FoundCue[] {
  const [plainTitle, plainProse] = [plainText(title), plainText(prose)];
  return cues.flatMap(({ kind, pattern, inTitle, inBody }, index) => [
    ...(pattern.test(plainTitle) ? [{ name: `title ${index}`, kind, weight: inTitle }] : []),
    ...(pattern.test(plainProse) ? [{ name: `body ${index}`, kind, weight: inBody }] : []),
  ]);
}

/** A report with no cue at all is most often a bug, and least often one of the rare kinds. */
const headStart: Record<Kind, number> = {
  bug: 0.5,
  feature: 0,
  question: 0,
  documentation: -1,
  task: -1,
  spam: -2,
};

/** A score for each of `kinds`, in their order. */
export function cueScores(found: FoundCue[]): number[] {
  const scores = kinds.map((kind) =>
    found.reduce((sum, cue) => sum + (cue.kind === kind ? cue.weight : 0), headStart[kind]),
  );
  // A long report holds more cues of every kind, so only the lead over the three common kinds counts.
  const [bug = 0, feature = 0, question = 0] = scores;
  return scores.map((score) => score - (bug + feature + question) / 3);
}
