import type { PGlite } from "@electric-sql/pglite";

/**
 * Postgres panics when it cannot write its log, as on a full disk. A server then starts again, but PGlite
 * spins for ever at the next query, and takes the whole process with it.
 */
export function exitOnPanic(pglite: PGlite): void {
  const send = pglite.execProtocolStream.bind(pglite);
  pglite.execProtocolStream = (...message) =>
    send(...message).catch((error) => {
      if (error.severity !== "PANIC") throw error;
      console.error(
        `docket: The embedded database has stopped: ${error.message}. What it had stored is safe. Mend that, and start Docket again.`,
      );
      return process.exit(1);
    });
}
