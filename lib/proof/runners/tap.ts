import { crash, hang, type Reported } from "../results.ts";
import type { Output, Runner } from "./runner.ts";
import { type Block, parseTap, readSubtests, readTopLevel } from "./tap-format.ts";

export const tap: Runner = {
  program: /^tap$/,
  takesValue:
    /^(-[Rjt]|--(reporter|jobs|timeout|node-arg|test-arg|nyc-arg|rcfile|before|after|coverage-report|lines|branches|functions|statements))$/,
  dropped:
    /^(run|-b|-R.*|--(bail|reporter|100|cov|watch|snapshot|lines|branches|functions|statements|.*coverage.*))$/,
  // Version 18 renamed the coverage options, and refuses the old ones.
  command: (start, paths) => `
    version=$(node -p 'parseInt(require("tap/package.json").version)' 2>/dev/null)
    options=(--disable-coverage --allow-empty-coverage)
    if [ "\${version:-18}" -lt 18 ]; then options=(--no-coverage); fi
    if [ "\${version:-18}" -lt 18 ] && [ "$version" -ge 15 ]; then options+=(--no-check-coverage); fi
    ${start} --reporter=tap --no-bail "\${options[@]}" ${paths}`,
  read(output) {
    const { children, points } = parseTap(output.report);
    const silent = points.filter(({ ok }) => !ok).map(({ name }) => crash(output.locate(name), output.log));
    return [...children.flatMap((block) => readFile(block, output)), ...silent];
  },
};

/** What tap adds to a file in which a test never ended. */
const aftermath = /^(child test left in queue|test unfinished|test count \(|timeout!)/;

function readFile(block: Block, output: Output): Reported[] {
  const file = output.locate(block.name);
  const subtests = readSubtests(block, file, output);
  const hasFailed = subtests.some(({ status }) => status === "failed");
  const points = block.points.filter(({ name }) => !(hasFailed && aftermath.test(name)));
  const tests = [...subtests, ...readTopLevel({ ...block, points }, file)];
  if (block.closing?.ok || tests.some((test) => test.status === "failed")) return tests;
  const timedOut = block.closing ? block.closing.diag?.expired : output.timedOut;
  return [...tests, timedOut ? hang(file) : crash(file, output.log)];
}
