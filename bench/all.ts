/** `npm run bench`: every benchmark in turn, or the one that is named, with the arguments that follow. */
import { join } from "node:path";
import { execa } from "execa";

const selfContained = [
  "startup",
  "output",
  "checkpoint",
  "transcript",
  "pages",
  "cached",
  "first-paint",
  "features",
  "webhook",
  "history",
  "cases",
  "limits",
  "flood",
];

/** These measure real repositories and real issues, which are not in this one. */
const needingInput = ["workspace", "proof", "bisect", "screen", "triage"];

async function run(name: string, args: string[]): Promise<void> {
  const file = join(import.meta.dirname, `${name}.ts`);
  const { failed } = await execa(process.execPath, [file, ...args], { stdio: "inherit", reject: false });
  if (failed) process.exitCode = 1;
}

const all = [...selfContained, ...needingInput];
const [only, ...given] = process.argv.slice(2);
if (only && !all.includes(only)) {
  console.error(`There is no benchmark ${only}. Choose from: ${all.join(", ")}.`);
  process.exit(2);
}
if (only) await run(only, given);
else {
  for (const name of all) {
    const variable = `BENCH_${name.toUpperCase()}`;
    const args = process.env[variable]?.match(/\S+/g);
    console.log(`\n## ${name}\n`);
    if (args || selfContained.includes(name)) await run(name, args ?? []);
    else console.log(`Not run. Put its arguments in ${variable}; \`npm run bench -- ${name}\` lists them.`);
  }
}
