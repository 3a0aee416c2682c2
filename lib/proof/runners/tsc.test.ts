import { expect, test } from "vitest";
import { tsc } from "./tsc.ts";

test("a global that is unknown only because its types were left out is a crash", () => {
  const report = "a.ts(1,1): error TS2591: Cannot find name 'process'.";
  const output = { report, code: 2, timedOut: false, files: ["a.ts"], locate: (path: string) => path };
  const kindWith = (log: string) => tsc.read({ ...output, log })[0]?.unnamed;

  expect(kindWith("")).toBe("diagnostic");
  expect(kindWith("Docket checked again, without global types.")).toBe("crash");
});
