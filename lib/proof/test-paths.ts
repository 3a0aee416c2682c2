/** What a path says about a file's part in a proof. Paths are relative to the repository's root. */

const testFolder =
  /(^|\/)(tests?|specs?|testdata|test[-_]?(d|dts|utils?|helpers?|cases|types|fixtures)|(unit|integration|e2e|types?|dts|runtime)[-_]tests?|__\w*(tests?|specs?|mocks?|fixtures?|snapshots)__|fixtures|tap-snapshots|e2e|cypress)\//i;
const testName =
  /(^|\/)(tests?\.[cm]?[jt]sx?|test-[^/]+\.[cm]?[jt]s|[^/]+[._-](test|spec|test-d|spec-d|tst)\.[cm]?[jt]sx?|[^/]+\.tests\.[cm]?[jt]sx?|test_[^/]+\.py|tests\.py|[^/]+_test\.\w+)$/;
const supportFolder =
  /(^|\/)_*(fixtures?|helpers?|support|mocks?|\w*snapshots|tap-snapshots|testdata|test[-_]?(utils?|helpers?))_*\//i;
const supportName =
  /(^|\/)(conftest\.py|(jest|vitest|mocha|tests?)[._-]?(global[._-]?)?(setup|utils?|helpers?)\.[^/]+|setup[._-]?(tests?|jest|vitest)\.[^/]+)$|\.(snap|snapshot)$/i;
const runnerConfig =
  /(^|\/)((jest|vitest|ava)([.-][\w.-]+)?\.(config|workspace|projects)\.[^/]+|\.mocharc[^/]*|mocha\.opts|\.taprc|bunfig\.toml|\.borp\.ya?ml|\.nycrc[^/]*|pytest\.ini|tox\.ini|tsconfig[.-](\w+-)?(tests?|spec|vitest|jest)\.json)$/;

/** Whether a file belongs to the tests: a test, or a fixture, snapshot or helper. */
export function isTestPath(path: string): boolean {
  return testFolder.test(path) || testName.test(path) || supportName.test(path);
}

export function isNamedAsTest(path: string): boolean {
  return testName.test(path) && !isSupportPath(path);
}

/** A file that tests use and that is no test itself. */
export function isSupportPath(path: string): boolean {
  return supportFolder.test(path) || supportName.test(path);
}

export function isRunnerConfig(path: string): boolean {
  return runnerConfig.test(path);
}

export function isBabelConfig(path: string): boolean {
  return /(^|\/)(\.babelrc|babel\.config\.)[^/]*$/.test(path);
}

/** A test that only a type checker can fail. */
export function isTypeTest(path: string): boolean {
  return (
    /\.[cm]?tsx?$/.test(path) &&
    /\.(test-d|spec-d|tst)\.|(^|\/)(test-d(ts)?|(types?|dts)[-_]tests?|test[-_]?types)\/|^(types|typings)\/tests?\.tsx?$/.test(
      path,
    )
  );
}
