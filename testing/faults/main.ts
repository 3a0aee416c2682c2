/** The long fault run. With `--without`, the workers lack a safeguard, and the run is expected to notice. */
import { parseArgs } from "node:util";
import { duration, inScratch, report } from "../../bench/compare.ts";
import { runFaults } from "./run.ts";

const { values } = parseArgs({
  options: {
    cases: { type: "string", default: "200" },
    seed: { type: "string", default: "1" },
    without: { type: "string" },
  },
});

await inScratch(async (directory) => {
  const began = Date.now();
  const options = {
    directory,
    count: Number(values.cases),
    seed: Number(values.seed),
    without: values.without,
  };
  const { struck, endings, violations } = await runFaults({ ...options, say: console.error });
  report(
    [`${values.cases} cases in ${duration(Date.now() - began)}`, "Count"],
    [...Object.entries(struck), ...endings.map(Object.values), ["violations", violations.length]].map((row) =>
      row.map(String),
    ),
  );
  for (const violation of violations) console.log(violation);
  process.exitCode = violations.length > 0 ? 1 : 0;
});
