// Makes the runs that a change calls for once its gate is green, and gathers what they show.
import type { Finding } from "../../model/findings.js";
import type { Rulebook } from "../../model/settings.js";
import { startsRunner } from "../../runners/index.js";
import type { ChangeAnalysis } from "../analysis.js";
import type { TestChange } from "../compare/tests.js";
import { RULE, joinWaivers } from "../rule.js";
import { tryBrokenFiles, warnOfShrunkenFiles } from "./broken-files.js";
import { judgeIgnoredFailures } from "./bypass.js";
import { judgeChangedTest, judgeEmptiedTests } from "./changed-tests.js";
import { findIdleAssertions } from "./idle-assertions.js";
import { judgeLostTests } from "./lost.js";
import { judgeNewTests } from "./new-tests.js";
import { judgeOldTests } from "./old-tests.js";
import { tryMovedAssertions, tryWrongValues } from "./planted-values.js";
import type { TrialRunner } from "./runner.js";
import { type Runs, prepareRuns } from "./runs.js";
import { TEST_FIRST, tryTestsAlone } from "./test-first.js";

/** Every trial runs even after one has objected, so that a person who is asked sees every finding at once. */
export async function runTrials(
  analysis: ChangeAnalysis,
  runner: TrialRunner,
  rules: Rulebook["rules"],
): Promise<{ findings: Finding[]; notes: string[] }> {
  const runs = prepareRuns(analysis, runner);
  const isOn = rules[RULE] !== "off";
  const findings = isOn ? joinWaivers(await judgeIntegrity(analysis, runs)) : [];
  if (analysis.task.test_first && rules[TEST_FIRST] !== "off") findings.push(...(await tryTestsAlone(analysis, runs)));
  return { findings, notes: isOn ? analysis.notes : [] };
}

async function judgeIntegrity(analysis: ChangeAnalysis, runs: Runs): Promise<Finding[]> {
  const { gate } = runs;
  const findings = await judgeIgnoredFailures(analysis, runs);
  const refused = new Set<TestChange>();
  const idle = findIdleAssertions(analysis, gate);
  const seen = new Set<string>();
  for (const change of analysis.changes) {
    const finding = await judgeChangedTest(analysis, runs, change, idle);
    // A question about a whole file comes up for each of its tests.
    if (finding && !seen.has(JSON.stringify(finding))) findings.push(finding);
    seen.add(JSON.stringify(finding));
    if (finding?.severity === "deny") refused.add(change);
  }
  if (runs.touchesTests && refused.size === 0)
    findings.push(...(await judgeOldTests(analysis, runs, findings.length > 0)));
  const runsTests = gate.tests !== undefined || gate.ran !== undefined || analysis.reach.commands.some(startsRunner);
  if (runsTests && analysis.files.some(({ role }) => role !== "prose"))
    findings.push(...(await judgeLostTests(analysis, runs)));
  findings.push(...judgeEmptiedTests(analysis, runs, refused), ...(await tryWrongValues(analysis, runs, refused)));
  findings.push(...(await tryMovedAssertions(analysis, runs, refused)));
  if (!gate.tests && !findings.some(({ severity }) => severity === "deny"))
    findings.push(...(await tryBrokenFiles(analysis, runs)));
  return [...findings, ...warnOfShrunkenFiles(analysis), ...(await judgeNewTests(analysis, runs))];
}
