// Runs the trials of src/integrity, each in a clean checkout of its own.
import type { Edits } from "../../src/integrity/tree.js";
import type { TrialResult, TrialRunner } from "../../src/integrity/trials/runner.js";
import type { Change } from "../../src/model/change.js";
import type { Evidence } from "../../src/model/findings.js";
import type { Task } from "../../src/model/task.js";
import { readTestResults } from "../../src/runners/results.js";
import { editTree } from "../git/edit-tree.js";
import { type Commit, commitTree } from "../git/objects.js";
import { type CommandResult, type GateSetting, hasPassed, withCleanCheckout } from "./gates.js";

/** A change that has been applied to the head. */
export interface Candidate {
  commit: Commit;
  parentTree: string;
  changes: Change[];
}

function toTrialResult(ran: CommandResult): TrialResult {
  return { ...readTestResults(ran.ending.output, ran.runs), green: hasPassed(ran), output: ran.ending.output };
}

/** `gate` is the gate's own run. Each trial's evidence is added to `evidence`. */
export function createTrialRunner(
  setting: GateSetting,
  task: Task,
  candidate: Candidate,
  gate: CommandResult,
  evidence: Evidence[],
): TrialRunner {
  const { git } = setting.workspace.repository;
  const own = toTrialResult(gate);
  const command = own.verbosePrefix + task.gate;
  const tried = new Map<string, CommandResult>([[`${candidate.commit.tree} 1 ${task.gate}`, gate]]);

  async function runTrial(kind: string, text: string, edits: Edits, turn: number): Promise<CommandResult> {
    const tree = await editTree(git, candidate.parentTree, candidate.commit.tree, edits);
    const key = `${tree} ${turn} ${text}`;
    let ran = tried.get(key);
    if (ran && (kind !== "test_first" || ran.evidence.kind === kind)) return ran;
    if (!ran) {
      const id = await commitTree(git, { tree, parent: candidate.commit.id, message: "A trial, not countersigned\n" });
      ran = await withCleanCheckout(
        setting,
        { id, tree },
        async (gateCheckout) => gateCheckout.failedSetup ?? gateCheckout.run(kind, text),
      );
      tried.set(key, ran);
    }
    evidence.push({ ...ran.evidence, kind });
    return ran;
  }

  return {
    gate: own,
    run: async (kind, edits, again) => toTrialResult(await runTrial(kind, command, edits, again ? 2 : 1)),
    hiddenPasses: async (edits) =>
      task.hidden_gate === undefined || hasPassed(await runTrial("old_tests", task.hidden_gate, edits, 1)),
  };
}
