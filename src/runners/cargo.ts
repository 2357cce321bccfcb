import { isDeepStrictEqual } from "node:util";
import type { NamedTest, TestRun } from "../model/named-tests.js";
import { type TomlSection, parseToml, restoreTomlTables } from "./config/toml.js";
import type { TestRunner } from "./runner.js";
import { readCountsInWords, readSummaries } from "./summaries.js";

/** The keys of Cargo.toml that decide which tests run, and which checks are compiled into them. */
const TEST_KEYS = /^(autotests|test|doctest|harness|default-members|default|exclude|overflow-checks|debug-assertions)$/;

export const cargo: TestRunner = {
  name: "cargo",
  configFiles: /(^|\/)(\.cargo\/config(\.toml)?|nextest\.toml)$/,
  readOutput: (lines) => readSummaries(lines, [/^test result: /, readCountsInWords]),
  readRun,
  restoreConfig,
  invocation: /^cargo( \+\S+)? (test|t)( |$)/,
  command: /cargo( run)? (test|nextest|check)/,
  nameFilter: /\s--exact[\s=](?!['"]?\^\$)|cargo test( -\S+)* [a-z]\w*/,
  runsNothing: /--list/,
  noSuchTest: /no test target/,
  programs: ["cargo"],
};

/** Cargo names each test program before it runs it. The hash in the program's name differs between checkouts. */
const TARGET = /^ +(?:Running .*\(.*?([^/]+)-[\da-f]+\)|Doc-tests (\S+))$/;
const RESULT = /^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (ok|FAILED|ignored)\b/;
/** With --quiet, only failures are named. */
const QUIET_RESULT = /^(\S.*) --- (FAILED)$/;
const DOC_TEST = /^(\S+) - (.*?) ?\(line \d+\)$/;
const STATUSES: Record<string, NamedTest["status"]> = { ok: "passed", FAILED: "failed" };

function nameTest(path: string, target: string[]): Omit<NamedTest, "status"> {
  // The line of a documentation test is left out, because it moves with any edit above it.
  const [, file, item] = DOC_TEST.exec(path) ?? [];
  if (file !== undefined) return { name: item || file, groups: [...target, "doc"], file };
  const groups = [...target, ...path.split("::")];
  return { name: groups.pop() ?? path, groups };
}

function readRun(lines: readonly string[]): TestRun | undefined {
  const summaries = lines.filter((line) => line.startsWith("test result: ")).map(readCountsInWords);
  if (summaries.length === 0) return undefined;
  const tests: NamedTest[] = [];
  const messages = new Map<string, string>();
  let target: string[] = [];
  for (const [index, line] of lines.entries()) {
    target = TARGET.exec(line)?.slice(1).filter(Boolean) ?? target;
    const [, path, outcome = ""] = RESULT.exec(line) ?? QUIET_RESULT.exec(line) ?? [];
    if (path !== undefined) tests.push({ ...nameTest(path, target), status: STATUSES[outcome] ?? "skipped" });
    const thread = /^thread '(.+?)' .*panicked at /.exec(line)?.[1];
    if (thread) messages.set([...target, thread].join("::"), lines.slice(index + 1, index + 4).join("\n"));
  }
  const failed = tests.filter(({ status }) => status === "failed");
  for (const test of failed)
    test.message = messages.get([...test.groups, test.name].join("::"))?.split(/\n(note:|\n)/)[0];

  const sum = (key: "passed" | "failed"): number => summaries.reduce((total, one) => total + (one[key] ?? 0), 0);
  const failuresOnly = tests.filter(({ status }) => status === "passed").length < sum("passed") || undefined;
  const run = { runner: cargo.name, tests, failuresOnly };
  if (failed.length < sum("failed")) return { ...run, problem: "it did not name every failure" };
  if (failed.length === 0) return run;
  // Only with --no-fail-fast does cargo go on after a failed target, and it then counts those that failed.
  const failedTargets = lines.flatMap((line) => /^error: (\d+) targets? failed/.exec(line)?.[1] ?? []).at(-1);
  if (failedTargets === undefined)
    return { ...run, problem: "it stops at the first target that fails, which --no-fail-fast prevents" };
  const explained = summaries.filter((one) => one.failed).length;
  return Number(failedTargets) > explained ? { ...run, problem: "a target failed outside a test" } : run;
}

function restoreConfig(path: string, before: string, after: string): string | undefined {
  if (!/(^|\/)Cargo\.toml$/.test(path)) return undefined;
  // Cargo could not run a test with an old manifest that is missing or broken, so there is no config to go back to.
  if (before === "" || !parseToml(before)) return after;
  return restoreTomlTables(before, after, changesTests) ?? before;
}

function changesTests(name: string, old: TomlSection, now: TomlSection): boolean {
  const listMembers = ([table]: TomlSection): unknown[] => (Array.isArray(table?.members) ? table.members : []);
  if (name === "workspace" && listMembers(old).some((member) => !listMembers(now).includes(member))) return true;
  const listSettings = (section: TomlSection): unknown[] =>
    section.flatMap((table) => Object.entries(table).filter(([key]) => TEST_KEYS.test(key)));
  return (
    name === "test" || (!name.includes("dependencies") && !isDeepStrictEqual(listSettings(old), listSettings(now)))
  );
}
