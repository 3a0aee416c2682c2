export const tones = {
  good: "border-good/30 bg-good-wash text-good",
  bad: "border-bad/30 bg-bad-wash text-bad",
  warn: "border-warn/30 bg-warn-wash text-warn",
  plain: "bg-wash text-quiet",
};

export type Tone = keyof typeof tones;
