import type { RunnerOutput, TestRunner } from "./runner.js";
import { readSummaries } from "./summaries.js";

export const goTest: TestRunner = {
  name: "go test",
  configFiles: /(^|\/)go\.work$/,
  readOutput,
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
  return { counts, verbosePrefix: quiet ? 'export GOFLAGS="$(go env GOFLAGS) -v"\n' : undefined };
}

/** A new module takes its folder out of `go test ./...`. */
function hidesTests(path: string, paths: readonly string[]): boolean {
  if (!path.endsWith("/go.mod") || !paths.includes("go.mod")) return false;
  const folder = path.slice(0, -"go.mod".length);
  return paths.some((other) => other.startsWith(folder) && other.endsWith("_test.go"));
}
