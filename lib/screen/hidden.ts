/** Characters that a reviewer cannot see, or that show text in another order than a program reads it. */

const invisible = /[\p{Default_Ignorable_Code_Point}\u2028\u2029\uFFF9-\uFFFB]/u;
const rightToLeft = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

const ordinary = [
  // The only emoji that are spelled with tag characters: the flags of England, Scotland and Wales.
  /\p{RGI_Emoji_Tag_Sequence}/gv,
  /(?<=\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?)\u200D(?=\p{Extended_Pictographic})/gu,
  // One selector picks a glyph. A run of them carries data.
  /(?<=[\p{Emoji}[\p{S}--\p{ASCII}]\p{sc=Han}\p{sc=Mongolian}])\p{Variation_Selector}/gv,
  // Persian, Indic and South-East Asian spelling needs joiners and word breaks.
  /(?<=[[\p{L}\p{M}]--[\p{sc=Latin}\p{DI}]])[\u200B-\u200D]/gv,
  /(?<=\p{L})\u00AD(?=\p{L})/gu,
];

const ordinaryInRightToLeft = [
  /(?<!\p{DI})[\u200C-\u200F\u061C]{1,2}(?!\p{DI})/gu,
  // A span that is closed, and crosses no end of a string or comment, cannot reorder code.
  /[\u202A\u202B\u2066-\u2068](?=[^\p{Bidi_Control}"'`*/;#]*[\u202C\u2069])([^\p{Bidi_Control}]*)./gu,
];

/** The first hidden character in a line, as `U+202E`. */
export function hiddenIn(line: string, isFirstLine: boolean): string | undefined {
  if (!invisible.test(line)) return;
  let rest = isFirstLine ? line.replace(/^\uFEFF/, "") : line;
  const patterns = rightToLeft.test(line) ? [...ordinary, ...ordinaryInRightToLeft] : ordinary;
  for (const pattern of patterns) {
    // Deleting would bring the next hidden character up against the letter that excused this one.
    rest = rest.replace(pattern, (_, inside) => (typeof inside === "string" ? ` ${inside} ` : " "));
  }
  const character = invisible.exec(rest)?.[0];
  return character && codeOf(character);
}

/** To most languages a lone carriage return ends a comment, while a diff shows one line. */
export const hiddenInCode = (line: string, isFirstLine: boolean) =>
  /\r[^\r]/.test(line) ? codeOf("\r") : hiddenIn(line, isFirstLine);

const codeOf = (character: string) =>
  `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

export const spellOut = (text: string) =>
  text.replace(new RegExp(`${invisible.source}|(?![\\n\\t])\\p{Cc}`, "gu"), (one) => `<${codeOf(one)}>`);
