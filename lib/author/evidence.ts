import type { Finding } from "#lib/cases/events.ts";
import { untrusted } from "#lib/models/untrusted.ts";
import type { FailedTest, Proof } from "#lib/proof/types.ts";

/** A proof as a model reads it. Everything that the project's code printed is marked. */
export function describeProof(proof: Proof): string {
  const details = [
    listFailures("Failed before", proof.failedBefore),
    listFailures("Still failing", proof.stillFailing),
    listFailures("Broken by the change", proof.broken),
    ...proof.notes,
    proof.logTail,
    proof.repeat && `Command: ${proof.repeat}`,
  ].filter(Boolean);
  const verdict = `Verdict: ${proof.verdict}. ${proof.reason}`;
  return details.length ? `${verdict}\n${untrusted(details.join("\n\n"))}` : verdict;
}

export function listFailures(heading: string, tests: FailedTest[]): string {
  if (tests.length === 0) return "";
  const shown = tests.slice(0, 10).map(({ test, message }) => `- ${test}\n${message.slice(0, 1500)}`);
  return [`${heading} (${tests.length}):`, ...shown].join("\n");
}

export function describeFindings(findings: Finding[]): string {
  const places = findings.map(({ thread, place }) =>
    thread ? `thread ${thread} on ${JSON.stringify(place)}` : "a request for changes",
  );
  return `Still to be answered with reply: ${places.join("; ")}.`;
}
