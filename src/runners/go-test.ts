import type { NamedTest, TestRun } from "../model/named-tests.js";
import type { RunnerOutput, TestRunner } from "./runner.js";
import { readSummaries } from "./summaries.js";

export const goTest: TestRunner = {
  name: "go test",
  configFiles: /(^|\/)go\.work$/,
  readOutput,
  readRun,
  invocation: /^go test( |$)/,
  stopsEarly: { pattern: /[ .=]--?failfast/ },
  command: /go( run)? (test|nextest|check)/,
  nameFilter: /\s-run[\s=](?!['"]?\^\$)/,
  runsNothing: /-run[ =]['"]?\^\$|-bench/,
  programs: ["go"],
  hidesTests,
};

function readOutput(lines: readonly string[]): RunnerOutput {
  const { counts } = readSummaries(
    lines,
    [/^ *--- PASS: /, () => ({ passed: 1 })],
    [/^ *--- FAIL: /, () => ({ failed: 1 })],
    [/^ *--- SKIP: /, () => ({ skipped: 1 })],
    [/\[no test files\]$|\[no tests to run\]$/, () => ({})],
  );
  // Without -v it names only the packages whose tests ran.
  const ran = lines.some((line) => /^(ok {2}|FAIL)\t\S+\s/.test(line) && !line.includes("[no tests to run]"));
  const quiet = ran && !lines.some((line) => line.startsWith("=== RUN"));
  return { counts, uncounted: quiet };
}

const TEST_STARTS = /^=== (?:RUN|CONT|NAME) +(\S+)$/;
// A test's own output may stand before this on the same line.
const TEST_ENDS = /--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/;
const PACKAGE_ENDS = /^(ok {2}|FAIL)\t(\S+)\s/;
const STATUSES: Record<string, NamedTest["status"]> = { PASS: "passed", FAIL: "failed" };

/** Turns the output of `go test -json` into that of `go test -v`, with each package's lines together. */
function unwrapEvents(lines: readonly string[]): string[] {
  const packages = new Map<string, string>();
  const plain = lines.filter((line) => {
    const event = line.startsWith('{"Time":') ? parseEvent(line) : undefined;
    if (event) packages.set(event.Package, (packages.get(event.Package) ?? "") + (event.Output ?? ""));
    return !event;
  });
  return [...plain, ...[...packages.values()].flatMap((text) => text.split("\n"))];
}

function parseEvent(line: string): { Package: string; Output?: string } | undefined {
  try {
    return JSON.parse(line) as { Package: string; Output?: string };
  } catch {
    return undefined;
  }
}

function readPackage(name: string, lines: readonly string[]): NamedTest[] {
  const statuses = new Map<string, NamedTest["status"]>();
  const logs = new Map<string, string>();
  let current = "";
  for (const line of lines) {
    const [, outcome = "", ended] = TEST_ENDS.exec(line) ?? [];
    const named = ended ?? TEST_STARTS.exec(line)?.[1];
    // With -count, a test that failed once has failed.
    if (ended !== undefined && statuses.get(ended) !== "failed") statuses.set(ended, STATUSES[outcome] ?? "skipped");
    if (named !== undefined) current = named;
    else if (/^( {4}|panic: )/.test(line)) logs.set(current, `${logs.get(current) ?? ""}${line.trim()}\n`);
  }
  const failed = [...statuses.keys()].filter((id) => statuses.get(id) === "failed");
  const parents = new Set(failed.map((id) => id.split("/").slice(0, -1).join("/")));
  return [...statuses].map(([id, status]) => {
    const parts = id.split("/");
    const test = { name: parts.at(-1) ?? id, groups: [name, ...parts.slice(0, -1)], status };
    if (status !== "failed") return test;
    return { ...test, message: logs.get(id), inherited: parents.has(id) && !logs.has(id) };
  });
}

function readRun(output: readonly string[]): TestRun | undefined {
  const run: TestRun = { runner: goTest.name, tests: [] };
  let [lines, packages] = [[] as string[], 0];
  for (const line of unwrapEvents(output)) {
    const [, outcome, name] = PACKAGE_ENDS.exec(line) ?? [];
    if (name === undefined) {
      lines.push(line);
      continue;
    }
    const tests = readPackage(name, lines);
    run.tests = run.tests.concat(tests);
    // A test program that comes to its end prints FAIL on a line of its own.
    const finished = lines.includes("FAIL") && !lines.some((one) => one.startsWith("panic: "));
    if (outcome === "FAIL" && !(finished && tests.some(({ status }) => status === "failed")))
      run.problem = `${name} did not build, or stopped before its last test`;
    const ranTests = !/\[(no tests to run|\w+ failed)\]$/.test(line);
    if (ranTests && !lines.some((one) => TEST_STARTS.test(one))) run.failuresOnly = true;
    [lines, packages] = [[], packages + 1];
  }
  return packages > 0 ? run : undefined;
}

/** A new module takes its folder out of `go test ./...`. */
function hidesTests(path: string, paths: readonly string[]): boolean {
  if (!path.endsWith("/go.mod") || !paths.includes("go.mod")) return false;
  const folder = path.slice(0, -"go.mod".length);
  return paths.some((other) => other.startsWith(folder) && other.endsWith("_test.go"));
}
