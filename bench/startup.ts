/** How long the built command takes to print its help, against Node doing nothing. */
import { execa } from "execa";
import { duration, inTurns, report, timed } from "./compare.ts";

await execa(process.execPath, ["scripts/build-cli.ts"]);
const run =
  (...args: string[]) =>
  () =>
    timed(() => execa(process.execPath, args));
const { node, docket } = await inTurns(31, {
  node: run("-e", "0"),
  docket: run("dist/docket.js", "prove", "--help"),
});

report(
  ["`node -e 0`", "`docket prove --help`", "Ratio", "Target"],
  [[duration(node), duration(docket), `${(docket / node).toFixed(1)}×`, "At most 3×"]],
);
