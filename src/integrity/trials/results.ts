// Finds a parsed test among the tests that a runner named.
import { addTo } from "../../base/groups.js";
import type { TestCase } from "../../languages/test-file.js";
import type { NamedTest } from "../../model/named-tests.js";
import type { TrialResult } from "./runner.js";

/** `absent` means that the runner named its tests, and this one was not among them. */
export type TestOutcome = NamedTest["status"] | "absent";

/** The parts of a title that a table or a loop fills in, and escapes, which a runner prints in another way. */
const PLACEHOLDER = /[$#]\{.*\}|%[a-z#]|\$\w[\w.]*|\\(?:u\{?\w{4}\}?|x\w\w|.)/;

export function listFailures({ tests = [] }: TrialResult): NamedTest[] {
  return tests.filter(({ status, inherited }) => status === "failed" && !inherited);
}

/** A runner names a file in the place of its tests if it did not load, or if it declared none. */
export function standsForFile({ name, file }: NamedTest): boolean {
  return name === file || /^[\w./-]+\.([cm]?[jt]sx?|py|rb|php)$/.test(name);
}

const indexes = new WeakMap<readonly NamedTest[], Map<string, NamedTest[]>>();

/** Lists each result under its name, its groups, its file, and its name without what a runner adds to a function's. */
function indexResults(tests: readonly NamedTest[]): Map<string, NamedTest[]> {
  const known = indexes.get(tests);
  if (known) return known;
  const index = new Map<string, NamedTest[]>();
  for (const test of tests) {
    const plain = /^(?:\w+(?:\.|::))*(\w+)(?:$|[[(]| with data set| \()/.exec(test.name)?.[1];
    for (const key of new Set([test.name, plain, ...test.groups, test.file])) if (key) addTo(index, key, test);
  }
  indexes.set(tests, index);
  return index;
}

/** Lists the results of a test, which are several if it has rows or subtests. */
export function findResults({ tests }: TrialResult, { kind, name, groups, path }: TestCase): NamedTest[] {
  if (!tests || kind !== "test") return [];
  const index = indexResults(tests);
  let found = index.get(name);
  if (!found && PLACEHOLDER.test(name)) {
    const parts = name.split(new RegExp(PLACEHOLDER, "g"));
    found = (index.get(path) ?? tests).filter(
      (test) => !standsForFile(test) && parts.every((part) => test.name.includes(part)),
    );
  }
  const inFile = (found ?? []).filter(({ file }) => file === undefined || file === path || !index.has(path));
  const inGroups = inFile.filter((test) => groups.every((group) => test.groups.some((one) => one.endsWith(group))));
  const nearest = inGroups.length > 0 ? inGroups : inFile;
  // A group of the same name is another thing, unless it holds this test's subtests.
  const isOwn = nearest.some((test) => test.name === name);
  const depth = Math.max(...nearest.slice(0, 1000).map((test) => (test.name === name ? test.groups.length : -1)));
  return isOwn ? nearest.filter((test) => test.name === name || test.groups[depth] === name) : nearest;
}

/** Where the runner does not name the test's result, the exit code stands for it. */
export function findOutcome(run: TrialResult, test: TestCase): TestOutcome {
  const statuses = new Set(findResults(run, test).map(({ status }) => status));
  const named = (["failed", "passed", "skipped"] as const).find((status) => statuses.has(status));
  if (named) return named;
  if (!run.tests || test.kind !== "test") return run.green ? "passed" : "failed";
  const failures = listFailures(run);
  const didNotLoad =
    failures.length === 0 || failures.some((one) => standsForFile(one) && test.path.endsWith(one.name));
  return !run.green && didNotLoad ? "failed" : "absent";
}

/** Whether two results are the same failure. Numbers of lines, addresses and durations do not count. */
export function isSameFailure(one: NamedTest | undefined, other: NamedTest | undefined): boolean {
  const [first, second] = [one, other].map(
    (test) => test?.status === "failed" && test.message?.replace(/:\d+|0x[\da-f]+|[\d.]+ ?m?s\b/g, ""),
  );
  return Boolean(first) && first === second;
}
