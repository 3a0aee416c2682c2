import pino from "pino";

export const log = pino(
  {
    level: process.env.DOCKET_LOG_LEVEL ?? "info",
    base: null,
    // An SDK's error carries its whole request, with the headers and the prompt. Only these fields are safe.
    serializers: { err: (error: Error) => ({ message: messageOf(error), name: error.name }) },
  },
  process.stderr,
);

/** A wrapped error's own message can quote a query with its parameters, so the cause speaks for it. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return "query" in error && error.cause ? messageOf(error.cause) : error.message;
}
