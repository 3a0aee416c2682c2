import { crash } from "../results.ts";
import { quote } from "../shell.ts";
import { readJunit } from "./junit-format.ts";
import type { Runner } from "./runner.ts";

export const bun: Runner = {
  program: /^bun$/,
  subcommand: "test",
  takesValue: /^(-[rt]|--(preload|env-file|conditions|test-name-pattern|reporter(-outfile)?|coverage-\w+))$/,
  dropped: /^(-u|--(bail|watch|update-snapshots|coverage.*|reporter.*))$/,
  // Without `./`, a path is a pattern.
  select: (files) => files.map((file) => quote(`./${file}`)).join(" "),
  sharesProcess: true,
  // Outside CI, a test whose snapshot is missing writes one and passes.
  command: (start, paths) => `
    export CI=true
    ${start} --reporter=junit --reporter-outfile="$DOCKET_REPORT" ${paths}`,
  read: ({ report, locate, log }) =>
    readJunit(report, locate).map((test) => {
      // Older versions give no message.
      const message = test.status === "failed" ? test.message || log.slice(-2000) : undefined;
      if (`${test.name}` === "(unhandled error)") return crash(test.file, message ?? "");
      // The class name lists the enclosing tests from the inside out.
      const outer = test.name.slice(0, -1).flatMap((names) => names.split(" > ").reverse());
      return { ...test, name: [...outer, ...test.name.slice(-1)], message };
    }),
};
