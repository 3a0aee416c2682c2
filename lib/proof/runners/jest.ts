import { z } from "zod";
import { crash, type Reported } from "../results.ts";
import { quote } from "../shell.ts";
import { asPattern } from "../text.ts";
import { parseJson } from "./reading.ts";
import type { Output, Runner } from "./runner.ts";

const assertion = z.object({
  // Older versions pass on whatever a test gave as its title.
  ancestorTitles: z.array(z.coerce.string()).default([]),
  title: z.coerce.string().catch(""),
  status: z.string(),
  failureMessages: z.array(z.string().catch("")).nullish(),
});

const report = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      message: z.string().nullish(),
      assertionResults: z.array(assertion),
    }),
  ),
});

/** vitest writes the same report. */
export function readJestReport(output: Output): Reported[] {
  return (parseJson(output.report, report)?.testResults ?? []).flatMap((result) => {
    const file = output.locate(result.name);
    const tests = result.assertionResults.map(
      ({ ancestorTitles, title, status, failureMessages }): Reported => ({
        file,
        name: [...ancestorTitles.filter(Boolean), title],
        status: status === "passed" || status === "failed" ? status : "skipped",
        message: status === "failed" ? failureMessages?.join("\n") : undefined,
      }),
    );
    const isExplained = result.status !== "failed" || tests.some((test) => test.status === "failed");
    return isExplained ? tests : [...tests, crash(file, result.message || output.log)];
  });
}

export const jest: Runner = {
  program: /^jest$/,
  takesValue:
    /^(-[ctw]|--(config|env|maxWorkers|rootDir|roots|projects|selectProjects|reporters|outputFile|coverage(Threshold|Directory|Reporters|Provider)|test(Environment|Match|Regex|Timeout|\w*Patterns?)))$/,
  dropped:
    /^(-[buo]|--(bail|watch.*|.*[cC]overage.*|reporters|json|outputFile|updateSnapshot|onlyChanged|ci|colors?))$/,
  select: (files) => files.map((file) => quote(asPattern(file))).join(" "),
  // Without --ci, a test whose snapshot is missing writes one and passes.
  command: (start, paths) =>
    `${start} --ci --coverage=false --bail=0 --forceExit --json --outputFile="$DOCKET_REPORT" ${paths}`,
  read: readJestReport,
};
