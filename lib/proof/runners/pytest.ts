import { readJunit } from "./junit-format.ts";
import type { Runner } from "./runner.ts";

export const pytest: Runner = {
  program: /^(pytest|py\.test|pytest-3)$/,
  takesValue:
    /^(-[ckmnopW]|--(rootdir|ignore|deselect|maxfail|junit-?xml|tb|cov-(report|config|fail-under)))$/,
  dropped: /^(-x|--(exitfirst|maxfail|junit-?xml|cov.*|lf|last-failed|snapshot-update))$/,
  sharesProcess: true,
  // Only the xunit1 family says which file a test is in.
  command: (start, paths) =>
    `${start} --continue-on-collection-errors --maxfail=0 --tb=short -o junit_family=xunit1 -o xfail_strict=false --junitxml="$DOCKET_REPORT" ${paths}`,
  read: ({ report, locate }) =>
    readJunit(report, locate).map((test) => {
      // The class name repeats the file's path, with dots.
      const module = test.file.replace(/^.*\/|\.py$/g, "");
      const [owner = "", ...rest] = test.name;
      const parts = owner.split(".");
      if (parts.includes(module))
        return { ...test, name: [...parts.slice(parts.lastIndexOf(module) + 1), ...rest] };
      // An inherited or generated test has the file of its function, which is not the one that runs it.
      const end = parts.findLastIndex((part) => /^test_|_test$/.test(part)) + 1;
      const file = locate(`${parts.slice(0, end).join("/")}.py`);
      return end > 0 && rest.length > 0 ? { ...test, file, name: [...parts.slice(end), ...rest] } : test;
    }),
};
