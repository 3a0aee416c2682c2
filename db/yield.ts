import { setImmediate } from "node:timers/promises";
import type { PGlite } from "@electric-sql/pglite";

/** PGlite answers without I/O, so a loop of queries would let no request in. Now each gives the event loop a turn. */
export function yieldAfterQueries(pglite: PGlite): void {
  const query = pglite.query.bind(pglite);
  const transaction = pglite.transaction.bind(pglite);
  pglite.query = <Row>(...call: Parameters<typeof query>) => query<Row>(...call).finally(setImmediate);
  pglite.transaction = (change) => transaction(change).finally(setImmediate);
}
