import { crash, type Reported } from "../results.ts";
import type { Output, Runner } from "./runner.ts";

/** Checks the given files under their nearest configuration, which often leaves tests out. */
const helper = `
const { existsSync, writeFileSync } = require("fs");
const { dirname, join, resolve } = require("path");
const files = process.argv.slice(2).map((file) => resolve(file));
let dir = files.length > 0 ? dirname(files[0]) : process.cwd();
while (!existsSync(join(dir, "tsconfig.json")) && dir !== dirname(dir)) dir = dirname(dir);
const hasConfig = dir !== dirname(dir);
const path = join(hasConfig ? dir : process.cwd(), "tsconfig.docket.json");
const defaults = { strict: true, target: "esnext", module: "nodenext" };
const compilerOptions = {
  ...(hasConfig ? {} : defaults),
  ...{ noEmit: true, emitDeclarationOnly: false, composite: false, incremental: false },
  ...(process.env.DOCKET_NO_TYPES ? { types: [] } : {}),
  ...{ rootDir: "/", skipLibCheck: true, noUnusedLocals: false, noUnusedParameters: false },
};
writeFileSync(path, JSON.stringify({ extends: hasConfig ? "./tsconfig.json" : undefined, compilerOptions, files }));
console.log(path);
`;

const withoutTypes = "Docket checked again, without global types.";

/** Each diagnostic is a failure, known by its text since line numbers move. A checked file is a pass. */
export function fromDiagnostics(
  found: { path: string; line: string; text: string }[],
  output: Output,
): Reported[] {
  if (output.timedOut || (output.code !== 0 && found.length === 0)) return [];
  const failures = found.map(({ path, line, text }): Reported => {
    const file = output.locate(path);
    const message = `${file}:${line}: ${text}`;
    // The compiler says this of a global, such as `process`, whose types it was not given.
    if (/^TS\d+: Cannot find (name|namespace) /.test(text) && output.log.includes(withoutTypes))
      return crash(file, message);
    // One syntax error stops the checking of every file.
    if (/^TS1[01]\d\d:/.test(text)) return crash(file, `SyntaxError: ${message}`);
    return { file, name: [text.split("\n", 1).join("")], status: "failed", message, unnamed: "diagnostic" };
  });
  const checked = new Set([...output.files, ...failures.map((failure) => failure.file)]);
  return [
    ...failures,
    ...[...checked].map((file): Reported => ({ file, name: ["(checked)"], status: "passed" })),
  ];
}

export const tsc: Runner = {
  helper,
  // Global types that came with some tool may be too new for the compiler, which then checks nothing.
  command: (start, paths) => `
    check() { ${start} --pretty false --project "$(node "$DOCKET_HELPER" ${paths})" >"$DOCKET_REPORT"; }
    check || { grep -q 'node_modules/.*error TS1[01][0-9][0-9]:' "$DOCKET_REPORT" && echo "${withoutTypes}" >&2 && DOCKET_NO_TYPES=1 check; }
    code=$?
    cat "$DOCKET_REPORT"
    exit $code`,
  read(output) {
    const matches = output.report.matchAll(/^(.+?)\((\d+),\d+\): error (TS\d+: .*(?:\n +.*)*)/gm);
    const found = [...matches].map(([, path = "", line = "", text = ""]) => ({ path, line, text }));
    // With an error in its configuration, the compiler checks nothing.
    return found.some(({ path }) => path.endsWith(".json")) ? [] : fromDiagnostics(found, output);
  },
};
