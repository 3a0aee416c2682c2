/** `starts`, and everything that `next` leads to from them in any number of steps. */
export function reachable<Item>(starts: Iterable<Item>, next: (item: Item) => Item[]): Set<Item> {
  const reached = new Set(starts);
  // A set's iterator also visits what is added on the way.
  for (const item of reached) for (const other of next(item)) reached.add(other);
  return reached;
}
