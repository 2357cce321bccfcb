// Everything that is run on a change: its gate, its diagnostics, its hidden gate, and the trials that it calls for.
import type { Checked } from "../../machines/auditor.js";
import { shellWord } from "../../src/base/text/escape.js";
import { analyseChange } from "../../src/integrity/analysis.js";
import { judgeRewrites, runTrials } from "../../src/integrity/trials/trials.js";
import type { Change } from "../../src/model/change.js";
import type { Finding } from "../../src/model/findings.js";
import type { Task } from "../../src/model/task.js";
import { tuned } from "../../src/policies/judge.js";
import { TrackedFiles } from "../checkouts/tracked.js";
import {
  type CommandResult,
  type GateCheckout,
  type GateSetting,
  checkedBy,
  inCleanCheckout,
  passed,
} from "./gates.js";
import { type Candidate, createTrialRunner } from "./trial-runner.js";

/** Far below any system's limit on the length of one argument. */
const MOST_COMMAND_CHARS = 30_000;

export function examine(setting: GateSetting, task: Task, candidate: Candidate): Promise<Checked> {
  const { commit, changes } = candidate;
  const { rules } = setting.job.settings.rulebook;
  return inCleanCheckout(setting, commit, async (gateCheckout) => {
    if (gateCheckout.failedSetup) return checkedBy([gateCheckout.failedSetup], task.timeout);
    // Before the gate, which runs the change's code and so could alter what is read.
    const analysis = analyseChange(task, changes, new TrackedFiles(gateCheckout.checkout));
    const gate = await gateCheckout.run("gate", task.gate);
    const rewritten = await putBack(gateCheckout, commit.tree);

    const runs = [gate];
    if (task.diagnostics !== undefined && rules.diagnostics !== "off")
      runs.push(...(await diagnose(gateCheckout, task.diagnostics, changes)));
    if (task.hidden_gate !== undefined && passed(gate))
      runs.push(await gateCheckout.run("hidden_gate", task.hidden_gate));
    const checked = checkedBy(runs, task.timeout);
    const failures = tuned(checked.findings, rules);
    const stands = failures.some(({ severity }) => severity === "deny");

    const findings: Finding[] = [...analysis.findings, ...judgeRewrites(analysis, rewritten)];
    if (runs.every((ran) => passed(ran) || ran.evidence.kind === "diagnostics"))
      findings.push(
        ...(await runTrials(analysis, createTrialRunner(setting, task, candidate, gate, checked.evidence), rules)),
      );
    return { ...checked, rerun: checked.rerun && stands, findings: [...failures, ...tuned(findings, rules)] };
  });
}

/** Undoes what the gate did to tracked files, and names them. */
async function putBack({ checkout }: GateCheckout, tree: string): Promise<string[]> {
  const names = await checkout.git.text(["ls-files", "-z", "--modified"]);
  if (names !== "") await checkout.load(tree);
  return names.split("\0").filter(Boolean);
}

/** Runs the command with the changed files that still exist as its last arguments, in batches if they are many. */
async function diagnose(
  gateCheckout: GateCheckout,
  command: string,
  changes: readonly Change[],
): Promise<CommandResult[]> {
  const lines: string[] = [];
  for (const { path, status } of changes) {
    if (status === "deleted") continue;
    const last = lines.at(-1);
    const line = last !== undefined && last.length < MOST_COMMAND_CHARS ? lines.pop() : command.trimEnd();
    // A name that starts with a dash would be read as a flag.
    lines.push(`${line} ${shellWord(path.startsWith("-") ? `./${path}` : path)}`);
  }
  const runs: CommandResult[] = [];
  for (const line of lines) runs.push(await gateCheckout.run("diagnostics", line));
  return runs;
}
