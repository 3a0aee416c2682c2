import type { Runner } from "./runner.ts";
import { fromDiagnostics } from "./tsc.ts";

export const tsd: Runner = {
  // tsd finds its own files, and prints its findings to standard error.
  command: (start) => `${start} >"$DOCKET_REPORT" 2>&1`,
  read(output) {
    let path = "";
    const found = output.report.split("\n").flatMap((row) => {
      path = /^ {2}(\S+\.[cm]?tsx?)(:\d+:\d+)?$/.exec(row)?.[1] ?? path;
      const [, line = "", text] = /^ {2}[✖×] +(\d+):\d+ +(\S(?:.*\S)?)/.exec(row) ?? [];
      return text ? [{ path, line, text }] : [];
    });
    return fromDiagnostics(found, output);
  },
};
