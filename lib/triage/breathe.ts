import { setImmediate } from "node:timers/promises";

let breathedAt = 0;

/** Await it between small pieces of a long computation, so that the server goes on answering requests. */
export async function breathe(): Promise<void> {
  if (performance.now() - breathedAt < 1) return;
  await setImmediate();
  breathedAt = performance.now();
}

export async function mapGently<Item, Result>(items: Item[], change: (item: Item) => Result) {
  const results: Result[] = [];
  for (const item of items) {
    results.push(change(item));
    await breathe();
  }
  return results;
}
