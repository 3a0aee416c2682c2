import { stripVTControlCharacters } from "node:util";
import { crc32 } from "node:zlib";
import { stemmer } from "stemmer";

const stems = new Map<string, string>();

function stem(word: string): string {
  const known = stems.get(word);
  if (known !== undefined) return known;
  if (stems.size >= 100_000) stems.clear();
  const found = stemmer(word);
  stems.set(word, found);
  return found;
}

/** The same for text pasted from a terminal, or typed where accents are kept apart from their letters. */
export const tidy = (text: string) => stripVTControlCharacters(text).normalize("NFKC");

export const plainText = (text: string) => tidy(text).toLowerCase().replaceAll("’", "'");

// Chinese and Japanese have no spaces, so each of their characters stands as a word.
const spaced = (text: string) => text.replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, " $& ");

/** For the kind. It has no digits and no links, which would give away when an issue was written. */
export function wordsOf(text: string): string[] {
  const plain = spaced(plainText(text)).replace(/https?:\/\/\S+/g, " url ");
  return (plain.match(/[\p{L}\p{M}]{1,40}(?:'\p{L}+)?|[?!]/gu) ?? []).map(stem);
}

/** Names and versions as they were typed. */
export const tokensOf = (text: string): string[] =>
  spaced(tidy(text)).match(/[\p{L}\p{M}\p{N}]{1,80}(?:(?<=\d)[.-]\d+)*/gu) ?? [];

/** For search. `readVectored` counts whole and as its parts. */
export function termsOf(text: string): string[] {
  return tokensOf(text).flatMap((token) => {
    const parts = token.split(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u);
    return (parts.length > 1 ? [token, ...parts] : parts).map((part) => stem(part.toLowerCase()));
  });
}

/** Numbers take less room than words. Two that share one are rare enough to do no harm. */
export const idOf = (word: string, group = 0) => crc32(word, group) | 0;
