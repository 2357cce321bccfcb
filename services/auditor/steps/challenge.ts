import type { AuditStepResult } from "../../../machines/auditor.js";
import { requireDefined } from "../../../src/base/errors.js";
import { formatCount, listSome } from "../../../src/base/text/clip.js";
import { describeFailedChallenge, isTestMaterial } from "../../../src/integrity/challenge.js";
import type { Change } from "../../../src/model/change.js";
import { warn } from "../../../src/model/findings.js";
import { formatTestName } from "../../../src/model/named-tests.js";
import { readTestResults } from "../../../src/runners/results.js";
import { formatPatch, readChanges } from "../../git/changes.js";
import { commitTree, overlayTree, readFileAt } from "../../git/objects.js";
import { type CommandResult, hasPassed } from "../command-result.js";
import { type AuditContext, applyRuleLevels, getAuditJob, getProduct } from "../context.js";
import { runOnCommit } from "../run-on-tree.js";

/** Returns the test files that the challenger added, less those that the tree which would land has too. */
async function listAddedTests(audit: AuditContext, base: string, challenge: string): Promise<Change[]> {
  const { git } = audit.workspace.repository;
  const { tree } = getProduct(audit, "candidate").commit;
  const tests: Change[] = [];
  for (const change of await readChanges(git, base, challenge)) {
    if (change.status !== "added" || !isTestMaterial(change.path)) continue;
    if ((await readFileAt(git, tree, change.path)) === undefined) tests.push(change);
  }
  return tests;
}

function listFailedTests({ runs }: CommandResult): string[] {
  const failed = runs
    .flatMap(({ tests }) => tests)
    .filter(({ status, inherited }) => status === "failed" && !inherited);
  return failed.map(formatTestName);
}

function countTests({ ending, runs }: CommandResult): number | undefined {
  const { tests, ran } = readTestResults(ending.output, runs);
  return tests?.filter(({ status }) => status !== "skipped").length ?? ran;
}

/** Says what a pass is worth: the gate may not have run the new files at all. */
function describePass(own: CommandResult, challenged: CommandResult, files: string): AuditStepResult {
  const [before, after] = [countTests(own), countTests(challenged)];
  if (before === undefined || after === undefined) {
    return { notes: [`The gate passed with the challenger's ${files}, but does not say whether it ran them.`] };
  }
  if (after > before)
    return { notes: [`The change passed ${formatCount(after - before, "test")} of the challenger's.`] };
  return { findings: [warn("challenger", `The gate ran none of the challenger's tests in ${files}.`)] };
}

/** Runs the gate with the challenger's tests, on a copy of the tree that would land. */
export async function runChallenge(audit: AuditContext): Promise<AuditStepResult> {
  const { git } = audit.workspace.repository;
  const job = getAuditJob(audit, "gate");
  const [base, challenge] = [requireDefined(job.base, "the base"), requireDefined(job.challenge, "the challenge")];
  const { commit, parent, changes } = getProduct(audit, "candidate");
  await audit.workspace.fetch([challenge]);
  const tests = await listAddedTests(audit, base, challenge);
  if (tests.length === 0) {
    return {
      findings: [warn("challenger", "The challenger added no test file, so only the task's own tests were run.")],
    };
  }

  const paths = new Set(tests.map(({ path }) => path));
  const tree = await overlayTree(git, commit.tree, base, challenge, (path) => paths.has(path));
  const id = await commitTree(git, { tree, parent, message: "A challenge, not countersigned\n" });
  const results = await runOnCommit(audit, { id, tree }, [{ kind: "challenge", command: job.task.gate }]);
  const result = requireDefined(results[0], "the gate's result");
  const evidence = [result.evidence];
  const details = { challenge_patch: await audit.workspace.blobs.put(formatPatch(tests)) };
  const own = getProduct(audit, "gate");
  if (hasPassed(result)) return { evidence, details, ...describePass(own, result, listSome([...paths])) };

  const known = new Set(listFailedTests(own));
  const failed = listFailedTests(result).filter((name) => !known.has(name));
  const finding = describeFailedChallenge(changes, { tests, failed, output: result.ending.output });
  return { evidence, details, findings: applyRuleLevels(audit, [finding]) };
}
