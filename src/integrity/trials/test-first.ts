// A task with `test_first` must bring tests that fail without the rest of its change.
import { listSome } from "../../base/text/clip.js";
import { toOneLine } from "../../base/text/escape.js";
import { type Finding, deny } from "../../model/findings.js";
import { formatTestName } from "../../model/named-tests.js";
import type { ChangeAnalysis } from "../analysis.js";
import { findResults, listFailures, standsForFile } from "./results.js";
import { describeOutput } from "./runner.js";
import type { Runs } from "./runs.js";

export const TEST_FIRST = "test-first";

export async function tryTestsAlone(analysis: ChangeAnalysis, runs: Runs): Promise<Finding[]> {
  const { files, fresh } = analysis;
  const changed = files.filter(({ role, status }) => (role === "test" || role === "fixture") && status !== "deleted");
  const paths = [...new Set([...changed, ...fresh].map(({ path }) => path))];
  const expected = "a new test that fails without the change";
  if (paths.length === 0) {
    const message = "This task is test_first, and the change has no new test.";
    const advice = "Add one that fails without the change.";
    return [deny(TEST_FIRST, message, { advice, expected, actual: "no new test" })];
  }
  if (await failsWithoutSource(analysis, runs)) return [];
  const names = fresh.flatMap(({ kind, name }) => (kind === "test" ? `"${toOneLine(name, 80)}"` : []));
  const tests = names.length > 0 ? listSome(names, 4) : listSome(paths);
  const message = `The new tests (${tests}) do not fail without the rest of the change, so they prove nothing.`;
  const actual = describeOutput(await runs.runOldSource());
  return [deny(TEST_FIRST, message, { advice: "Assert on the new behaviour.", expected, actual, path: paths[0] })];
}

async function failsWithoutSource({ fresh }: ChangeAnalysis, runs: Runs): Promise<boolean> {
  const alone = await runs.runOldSource();
  if (alone.green) return false;
  if (fresh.some((test) => findResults(alone, test).some(({ status }) => status === "failed"))) return true;
  // The gate may have been red already, because of an old test.
  const base = await runs.runBase();
  const failures = listFailures(alone);
  if (base.green || failures.length === 0) return base.green || alone.failed === 0 || alone.failed > base.failed;
  const known = new Set(listFailures(base).map(formatTestName));
  return failures.some((test) => standsForFile(test) || !known.has(formatTestName(test)));
}
