import { expect, test, vi } from "vitest";
import { doubles, library, manifest, negates, newTest, nodeTests, project, sample } from "#testing/proofs.ts";

const onBuilt = (text) => text.replace("../lib.js", "../dist/lib.js");
const { prove } = project({
  "package.json": manifest("", { scripts: { test: "node --test test/*.js", build: "sh build.sh" } }),
  ".gitignore": "dist",
  "build.sh": "mkdir dist; cp lib.js dist; echo 'A type is too new.'; exit 2",
  "lib.js": library.buggy,
  "test/double.test.js": onBuilt(nodeTests(doubles)),
});
const fix = { "lib.js": library.fixed, "test/abs.test.js": onBuilt(newTest["test/abs.test.js"]) };

test("a build that fails on both sides, after making all that the tests need, is only noted", async () => {
  expect(await prove(fix)).toMatchObject({
    verdict: "proven",
    notes: [expect.stringContaining("The build fails with and without the fix")],
  });
});

test("a base that does not build proves nothing of a change that mends the build", async () => {
  expect(await prove({ ...fix, "build.sh": "mkdir dist; cp lib.js dist" })).toMatchObject({
    verdict: "environment-failed",
    logTail: expect.stringContaining("A type is too new."),
  });
});

test("tests that turn out to need a build get one", async () => {
  const hidden = (text) => text.replace('"../lib.js"', '["..", "dist", "lib.js"].join("/")');
  const { prove } = project({
    "package.json": manifest("", {
      scripts: { test: "node --test test/*.js", build: "install -D lib.js -t dist" },
    }),
    "lib.js": library.buggy,
    "test/abs.test.js": hidden(nodeTests(doubles)),
  });
  expect((await prove({ "test/abs.test.js": hidden(nodeTests(doubles, negates)) })).verdict).toBe(
    "reproduced",
  );
});

test("an old base that today's dependencies break gets those of its day", async () => {
  // is-number 7 came out in July 2018.
  vi.stubEnv("GIT_COMMITTER_DATE", "2018-06-01T00:00:00Z");
  const { prove } = sample({
    "package.json": manifest("node --test test/*.test.js", { dependencies: { "is-number": "*" } }),
    ".nvmrc": process.versions.node,
    "lib.js": `require("assert").notEqual(require("is-number/package.json").version[0], "7");${library.buggy}`,
  });
  vi.unstubAllEnvs();
  expect(await prove(newTest)).toMatchObject({
    verdict: "reproduced",
    notes: [expect.stringMatching(/as on 2018-06-08, .* the packages of that day/)],
  });
});
