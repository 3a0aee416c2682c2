import pino from "pino";
import { withoutSecrets } from "./secrets.ts";

export const log = pino(
  {
    level: process.env.DOCKET_LOG_LEVEL ?? "info",
    base: null,
    // An SDK's error carries its whole request, with the headers and the prompt. Only these fields are safe.
    serializers: { err: (error: Error) => ({ message: messageOf(error), name: error.name }) },
  },
  process.stderr,
);

/** What of an error may be logged, stored or shown. */
export function messageOf(error: unknown): string {
  // A wrapped error's own message can quote a query with its parameters, so the cause speaks for it.
  if (error instanceof Error && "query" in error && error.cause) return messageOf(error.cause);
  return withoutSecrets(error instanceof Error ? error.message : String(error), process.env);
}
