/** The lines that tell people how to direct Docket. */
import { type Blocks, code, type Inline, paragraph, strong } from "./markdown.ts";

/** What people type to give Docket work in this repository, and where the repository is. */
export type Names = { slug: string; webUrl: string; fixLabel: string; reproduceLabel: string };

export const command = ({ slug }: Names, words: string) => code(`@${slug} ${words}`);

export const advice = (...parts: Inline[]): Blocks => ({ ...paragraph(...parts), data: { isAdvice: true } });

export function next(words: TemplateStringsArray, ...values: Inline[]): Blocks {
  const parts = words.flatMap((text, index) => [text, values[index] ?? ""]);
  return advice(strong("Next:"), " ", ...parts.filter(Boolean));
}
