/**
 * One repository's issues, searched by TF-IDF cosine. Rarity is read at search time, so adding an issue
 * recomputes nothing, and a search reads a bounded part of the index however large that grows.
 */
import { linesOf, textOf } from "./body.ts";
import { Boilerplate } from "./boilerplate.ts";
import { type Issue, oldestFirst } from "./issue.ts";
import { termsOf } from "./words.ts";

/** `similarity` runs from 0 to 1. */
export type Match = { number: number; title: string; similarity: number };

type Term = { entries: Entry[] };
type Entry = { issue: Issue; position: number; terms: Term[]; weights: number[] };

const searchedTerms = 40;
const entriesPerTerm = 500;
const shortlist = 200;

export class SimilarIssues {
  readonly #boilerplate: Boilerplate;
  readonly #terms = new Map<string, Term>();
  readonly #entries: Entry[] = [];
  readonly #byNumber = new Map<number, Entry>();

  /** A template that is known beforehand is kept out of the first issues too. */
  constructor(boilerplate = new Boilerplate()) {
    this.#boilerplate = boilerplate;
  }

  /** Add the oldest first. Adding a number again replaces its text. */
  add(issue: Issue): void {
    this.#boilerplate.add(issue);
    const position = this.#byNumber.get(issue.number)?.position ?? this.#entries.length;
    const entry: Entry = { issue: { ...issue, body: "" }, position, terms: [], weights: [] };
    for (const term of this.#entries[position]?.terms ?? []) {
      term.entries = term.entries.filter((other) => other.position !== position);
    }
    for (const [text, weight] of this.#weigh(issue)) {
      const term = this.#terms.get(text) ?? { entries: [] };
      this.#terms.set(text, term);
      term.entries.push(entry);
      entry.terms.push(term);
      entry.weights.push(weight);
    }
    this.#entries[position] = entry;
    this.#byNumber.set(issue.number, entry);
  }

  /** Earlier issues, best first. Where too few share a term with it, the latest fill the list. */
  search(issue: Issue, count = 10): Match[] {
    const query = new Map<Term, number>();
    for (const [text, weight] of this.#weigh(issue)) {
      const term = this.#terms.get(text) ?? { entries: [] };
      query.set(term, weight * this.#rarity(term));
    }
    const length = Math.hypot(...query.values());
    const now = this.#byNumber.get(issue.number)?.position ?? this.#entries.length;
    const isEarlier = (entry: Entry) =>
      entry.issue.number !== issue.number && oldestFirst(entry.issue, issue) < 0;

    const candidates = new Set(this.#shortlist(query, isEarlier));
    for (let position = now - 1; position >= 0 && candidates.size < count; position--) {
      const entry = this.#entries[position];
      if (entry && isEarlier(entry)) candidates.add(entry);
    }
    return [...candidates]
      .map((entry) => {
        const similarity = this.#projection(query, entry) / (length || 1);
        // The same fault tends to be reported again soon.
        return { entry, similarity, rank: similarity * (10 + Math.abs(now - entry.position)) ** -0.1 };
      })
      .sort((one, other) => other.rank - one.rank)
      .slice(0, count)
      .map(({ entry: { issue }, similarity }) => ({ number: issue.number, title: issue.title, similarity }));
  }

  #shortlist(query: Map<Term, number>, isEarlier: (entry: Entry) => boolean): Entry[] {
    const telling = [...query].filter(([term]) => term.entries.length > 0).sort(heaviestFirst);
    const overlaps = new Map<Entry, number>();
    for (const [term, weight] of telling.slice(0, searchedTerms)) {
      const gain = weight * this.#rarity(term);
      for (const entry of term.entries.slice(-entriesPerTerm)) {
        overlaps.set(entry, (overlaps.get(entry) ?? 0) + gain / Math.sqrt(20 + entry.terms.length));
      }
    }
    const ranked = [...overlaps].filter(([entry]) => isEarlier(entry)).sort(heaviestFirst);
    return ranked.slice(0, shortlist).map(([entry]) => entry);
  }

  #projection(query: Map<Term, number>, { terms, weights }: Entry): number {
    let [product, squares] = [0, 0];
    terms.forEach((term, at) => {
      const weight = (weights[at] ?? 0) * this.#rarity(term);
      product += weight * (query.get(term) ?? 0);
      squares += weight * weight;
    });
    return product / (Math.sqrt(squares) || 1);
  }

  #rarity({ entries }: Term): number {
    return Math.log(1 + (this.#entries.length + 1) / (entries.length + 1));
  }

  #weigh({ title, body }: Issue): Map<string, number> {
    const lines = this.#boilerplate.strip(linesOf(body));
    // Deeper frames are the framework's, and the same in every trace.
    const frames = lines.filter(({ role }) => role === "frame").slice(0, 8);
    const fields: [string, number][] = [
      [title.slice(0, 300), 2],
      [textOf(lines, "prose"), 1],
      [textOf(lines, "error"), 1],
      [textOf(lines, "code"), 0.5],
      [textOf(frames, "frame"), 0.5],
    ];
    const weights = new Map<string, number>();
    for (const [text, weight] of fields) {
      for (const [term, uses] of Map.groupBy(termsOf(text), (term) => term)) {
        weights.set(term, (weights.get(term) ?? 0) + weight * (1 + Math.log(uses.length)));
      }
    }
    return weights;
  }
}

const heaviestFirst = (one: [unknown, number], other: [unknown, number]) => other[1] - one[1];
