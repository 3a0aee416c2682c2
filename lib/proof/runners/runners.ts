import { ava } from "./ava.ts";
import { bun } from "./bun.ts";
import { command } from "./command.ts";
import { go } from "./go.ts";
import { jasmine } from "./jasmine.ts";
import { jest } from "./jest.ts";
import { mocha } from "./mocha.ts";
import { node } from "./node.ts";
import { pytest } from "./pytest.ts";
import type { Runner, RunnerName } from "./runner.ts";
import { tap } from "./tap.ts";
import { tape } from "./tape.ts";
import { tsc } from "./tsc.ts";
import { tsd } from "./tsd.ts";
import { uvu } from "./uvu.ts";
import { vitest } from "./vitest.ts";

export const runners: Record<RunnerName, Runner> = {
  ava,
  bun,
  command,
  go,
  jasmine,
  jest,
  mocha,
  node,
  pytest,
  tap,
  tape,
  tsc,
  tsd,
  uvu,
  vitest,
};
