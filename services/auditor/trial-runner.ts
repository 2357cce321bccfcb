// Runs the trials of src/integrity, each in a clean checkout of its own.
import type { Edits } from "../../src/integrity/tree.js";
import type { TrialResult, TrialRunner } from "../../src/integrity/trials/runner.js";
import type { Evidence } from "../../src/model/findings.js";
import type { Task } from "../../src/model/task.js";
import { readTestResults } from "../../src/runners/results.js";
import { type CommandResult, type GateSetting, hasPassed } from "./command-result.js";
import { type Candidate, runOnEditedTree } from "./run-on-tree.js";

/** A trial is green in spite of the known failures that are red in the gate's own run, but of no other. */
function toTrialResult({ ending, runs, evidence }: CommandResult, gate: CommandResult): TrialResult {
  const results = { ...readTestResults(ending.output, runs), output: ending.output, exitedZero: evidence.exit === 0 };
  const isExcused = evidence.known_failures?.every((name) => gate.evidence.known_failures?.includes(name));
  return isExcused ? { ...results, failed: 0, green: true } : { ...results, green: evidence.exit === 0 };
}

/** `gate` is the gate's own run. Each trial's evidence is added to `evidence`. */
export function createTrialRunner(
  setting: GateSetting,
  task: Task,
  candidate: Candidate,
  gate: CommandResult,
  evidence: Evidence[],
): TrialRunner {
  const own = toTrialResult(gate, gate);
  const identify = ({ tree, command }: Evidence): string => `${tree} ${command}`;
  const tried = new Set([identify(gate.evidence)]);
  /** A failure from another job could refuse this attempt, unless it is that of the base with its known failures. */
  const mayReuse = (earlier: CommandResult): boolean =>
    earlier.evidence.exit === 0 ||
    tried.has(identify(earlier.evidence)) ||
    (earlier.evidence.tree === candidate.parentTree && hasPassed(earlier));

  async function runTrial(kind: string, command: string, edits: Edits, again = false): Promise<TrialResult> {
    const ran = await runOnEditedTree(setting, candidate, edits, {
      kind,
      command,
      mayReuse: again ? () => false : mayReuse,
    });
    const isRepeat = ran.evidence.reused && tried.has(identify(ran.evidence));
    if (!isRepeat || kind === "test_first") evidence.push({ ...ran.evidence, kind });
    tried.add(identify(ran.evidence));
    return toTrialResult(ran, gate);
  }

  return {
    gate: own,
    run: (kind, edits, again) => runTrial(kind, task.gate, edits, again),
    hiddenPasses: async (edits) =>
      task.hidden_gate === undefined || (await runTrial("old_tests", task.hidden_gate, edits)).green,
  };
}
