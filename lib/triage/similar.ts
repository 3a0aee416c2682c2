/**
 * One repository's issues, searched by TF-IDF cosine. Rarity is read at search time, so adding an issue
 * recomputes nothing, and a search reads a bounded part of the index however large that grows.
 */
import { type Dated, oldestFirst } from "./issue.ts";
import type { Terms } from "./terms.ts";

export type Entry = Dated & { title: string; labels: string[]; terms: Terms };

/** `similarity` runs from 0 to 1. */
export type Match = Entry & { similarity: number };

/** `overlap` is a search's running sum, and otherwise 0. Summing in a map took most of a search's time. */
type Held = Entry & { overlap: number; spread: number };

const searchedTerms = 40;
const entriesPerTerm = 500;
const shortlist = 200;

export class SimilarIssues {
  /** This list and each term's are oldest first. */
  readonly #entries: Held[] = [];
  readonly #byTerm = new Map<number, Held[]>();
  readonly #byNumber = new Map<number, Held>();

  get size() {
    return this.#entries.length;
  }

  /** Adding a number again replaces its entry. */
  add({ number, createdAt, title, labels, terms }: Entry): void {
    const entry = {
      number,
      createdAt,
      title,
      labels,
      terms,
      overlap: 0,
      spread: Math.sqrt(20 + terms.ids.length),
    };
    this.remove(entry.number);
    this.#byNumber.set(entry.number, entry);
    const isNewest = placeIn(this.#entries, entry) === this.size;
    this.#eachList(entry, (list) =>
      isNewest ? list.push(entry) : list.splice(placeIn(list, entry), 0, entry),
    );
  }

  remove(number: number): void {
    const entry = this.#byNumber.get(number);
    if (!entry) return;
    this.#byNumber.delete(number);
    this.#eachList(entry, (list) => list.splice(list.lastIndexOf(entry), 1));
  }

  /** Earlier issues, best first. Where too few share a term with it, the latest fill the list. */
  search(issue: Dated & { terms: Terms }, count = 10): Match[] {
    const { ids, weights } = issue.terms;
    const query = new Map(Array.from(ids, (id, at) => [id, (weights[at] ?? 0) * this.#rarity(id)]));
    const length = Math.hypot(...query.values());
    const now = placeIn(this.#entries, issue);

    const candidates = new Set(this.#shortlist(query, issue));
    for (const entry of this.#entries.slice(Math.max(0, now - count), now).reverse()) {
      if (candidates.size < count) candidates.add(entry);
    }
    return [...candidates]
      .filter(({ number }) => number !== issue.number)
      .map((entry) => {
        const similarity = this.#projection(query, entry) / (length || 1);
        // The same fault tends to be reported again soon.
        return { entry, similarity, rank: similarity * (10 + now - placeIn(this.#entries, entry)) ** -0.1 };
      })
      .sort((one, other) => other.rank - one.rank)
      .slice(0, count)
      .map(({ entry: { overlap: _, spread: __, ...entry }, similarity }) => ({ ...entry, similarity }));
  }

  #eachList({ terms }: Entry, change: (list: Held[]) => void): void {
    change(this.#entries);
    for (const id of terms.ids) {
      const list = this.#byTerm.get(id) ?? [];
      if (list.length === 0) this.#byTerm.set(id, list);
      change(list);
    }
  }

  #shortlist(query: Map<number, number>, issue: Dated): Held[] {
    const found: Held[] = [];
    let searched = 0;
    for (const [id, weight] of [...query].sort(heaviestFirst)) {
      const list = this.#byTerm.get(id) ?? [];
      const end = placeIn(list, issue);
      const gain = weight * this.#rarity(id);
      for (const entry of list.slice(Math.max(0, end - entriesPerTerm), end)) {
        if (entry.overlap === 0) found.push(entry);
        entry.overlap += gain / entry.spread;
      }
      if (end > 0 && ++searched === searchedTerms) break;
    }
    const least = new Float64Array(found.map(({ overlap }) => overlap)).sort().at(-shortlist) ?? 0;
    const best = found.filter(({ overlap }) => overlap >= least);
    for (const entry of found) entry.overlap = 0;
    return best.slice(0, 2 * shortlist);
  }

  #projection(query: Map<number, number>, { terms }: Entry): number {
    let [product, squares] = [0, 0];
    terms.ids.forEach((id, at) => {
      const weight = (terms.weights[at] ?? 0) * this.#rarity(id);
      product += weight * (query.get(id) ?? 0);
      squares += weight * weight;
    });
    return product / (Math.sqrt(squares) || 1);
  }

  #rarity(id: number): number {
    return Math.log(1 + (this.size + 1) / ((this.#byTerm.get(id)?.length ?? 0) + 1));
  }
}

/** How many entries of the list came before the issue. */
function placeIn(list: Entry[], issue: Dated): number {
  let [low, high] = [0, list.length];
  // The last is tried first, as most issues are newer than all the others.
  for (let at = high - 1; low < high; at = (low + high) >> 1) {
    if (oldestFirst(list[at] ?? issue, issue) < 0) low = at + 1;
    else high = at;
  }
  return low;
}

const heaviestFirst = (one: [unknown, number], other: [unknown, number]) => other[1] - one[1];
