import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseSettings } from "#lib/config/settings.ts";
import { brokenRule, pathMatcher, protectedPaths } from "./change-rules.ts";

fc.configureGlobal({ seed: 1, numRuns: 300 });

const pathOf = (letters: string) => {
  const name = fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 6 });
  const isName = (text: string) => text !== "." && text !== "..";
  return fc.array(name.filter(isName), { minLength: 1, maxLength: 3 }).map((names) => names.join("/"));
};
const typedPath = pathOf(`ab1é .-_()[]+@!$^|"'#,&`);
const anyPath = pathOf("ab. *?{}()[]!\\\n\r\u2028\t😀");

test("a folder that is named as people type it covers itself and all that it can hold", async () => {
  const spelling = fc.constantFrom(
    (path) => path,
    (path) => `/${path}`,
    (path) => `./${path}/`,
    (path) => `${path}/**`,
    (path) => path.toUpperCase(),
    (path) => path.replaceAll("/", "\\"),
  );
  await fc.assert(
    fc.property(typedPath, spelling, anyPath, (folder, spell, file) => {
      expect([folder, `${folder}/${file}`].filter(pathMatcher([spell(folder)]))).toHaveLength(2);
    }),
  );
});

test("a plain name covers no neighbour, and no namesake deeper down", async () => {
  await fc.assert(
    fc.property(pathOf("ab1.-_"), anyPath, (folder, file) => {
      const others = [`${folder}z/${file}`, `z${folder}`, `z/${folder}`];
      expect(others.filter(pathMatcher([folder]))).toEqual([]);
    }),
  );
});

test("no setting lifts the protection of workflows, actions and the settings", async () => {
  const patterns = fc.array(fc.oneof(anyPath, fc.constantFrom("", "!.github/**", "!**")), { maxLength: 3 });
  const guarded = fc.oneof(
    fc.constantFrom(".github", ".github/docket.yml", ".github/workflows"),
    anyPath.map((file) => `.github/workflows/${file}`),
    anyPath.map((file) => `.github/actions/${file}`),
  );
  const defaults = parseSettings("");
  await fc.assert(
    fc.property(patterns, fc.mixedCase(guarded), (more, path) => {
      expect(protectedPaths({ ...defaults, protectedPaths: more })(path)).toBe(true);
    }),
  );
});

test("a patch may be as large as the limits, and no larger", () => {
  const rule = (bytes, count) => {
    const files = Array.from({ length: count }, (_, at) => ({ path: `${at}`, mode: "100644", content: "" }));
    return brokenRule({ patch: Buffer.alloc(bytes), files }, parseSettings(""));
  };
  expect([rule(512 * 1024, 50), rule(512 * 1024 + 1, 50), rule(1, 51)]).toEqual([
    undefined,
    "The patch is 513 KB, and the limit is 512 KB.",
    "The patch changes 51 files, and the limit is 50.",
  ]);
});
