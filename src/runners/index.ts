import { ava } from "./ava.js";
import { bun } from "./bun.js";
import { c8 } from "./c8.js";
import { cargo } from "./cargo.js";
import { deno } from "./deno.js";
import { goTest } from "./go-test.js";
import { jasmine } from "./jasmine.js";
import { jest } from "./jest.js";
import { karma } from "./karma.js";
import { make } from "./make.js";
import { maven } from "./maven.js";
import { mocha } from "./mocha.js";
import { nextest } from "./nextest.js";
import { nodeTest } from "./node-test.js";
import { npm } from "./npm.js";
import { phpunit } from "./phpunit.js";
import { playwright } from "./playwright.js";
import { pytest } from "./pytest.js";
import { rspec } from "./rspec.js";
import type { TestRunner } from "./runner.js";
import { tap } from "./tap.js";
import { tox } from "./tox.js";
import { unittest } from "./unittest.js";
import { vitest } from "./vitest.js";

/** The test runners that are known. A gate may run several of them. */
export const RUNNERS: readonly TestRunner[] = [
  nodeTest,
  jest,
  vitest,
  mocha,
  jasmine,
  bun,
  deno,
  ava,
  tap,
  playwright,
  karma,
  c8,
  npm,
  pytest,
  unittest,
  tox,
  goTest,
  cargo,
  nextest,
  rspec,
  phpunit,
  maven,
  make,
];

type PatternName = "configFiles" | "shadowFiles" | "nameFilter" | "runsNothing" | "noSuchTest";

export function matchesAnyRunner(pattern: PatternName, text: string): boolean {
  return RUNNERS.some((runner) => runner[pattern]?.test(text));
}

const COMMANDS = RUNNERS.flatMap(({ command }) => command?.source ?? []);
const RUNNER_COMMAND = new RegExp(String.raw`(?<![\w.-])(${COMMANDS.join("|")})\b`);

/** Whether a command or a script starts a test runner. */
export function startsRunner(text: string): boolean {
  return RUNNER_COMMAND.test(text);
}
