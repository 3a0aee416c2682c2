/** A package.json belongs partly to the tests and partly to the code under test. */
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { parseJson } from "./runners/reading.ts";

const strings = z.record(z.string(), z.string()).optional().catch(undefined);

const schema = z.looseObject({
  name: z.string().optional().catch(undefined),
  scripts: strings,
  dependencies: strings,
  devDependencies: strings,
  peerDependencies: strings,
});

export type Manifest = z.infer<typeof schema>;

export const parseManifest = (text = "") => parseJson(text.replace(/^\uFEFF/, ""), schema);

export const dependenciesOf = (manifest: Manifest | undefined) =>
  Object.keys({ ...manifest?.dependencies, ...manifest?.devDependencies, ...manifest?.peerDependencies });

const runnerKeys = ["jest", "mocha", "ava", "tap", "tsd", "nyc", "c8"];

export const runnerSettingsOf = (manifest: Manifest) =>
  Object.fromEntries(runnerKeys.map((key) => [key, manifest[key]]));

const scriptsOf = (manifest: Manifest, forTests: boolean) =>
  Object.entries(manifest.scripts ?? {}).filter(([name]) => /test|lint|cover/.test(name) === forTests);

/** `source`'s manifest with the dev dependencies, test scripts and runner settings of `tests`. */
export function withTestsOf(source: Manifest, tests: Manifest): Manifest {
  const scripts = Object.fromEntries([...scriptsOf(source, false), ...scriptsOf(tests, true)]);
  return { ...source, ...runnerSettingsOf(tests), scripts, devDependencies: tests.devDependencies };
}

export function isSameManifest(one: Manifest, other: Manifest): boolean {
  const plain = (manifest: Manifest) =>
    JSON.parse(JSON.stringify({ ...manifest, scripts: { ...manifest.scripts } }));
  return isDeepStrictEqual(plain(one), plain(other));
}
