// Runs commands on exactly one tree, in a clean checkout that no agent has touched (I6, I7).
import type { Checked } from "../../machines/auditor.js";
import { LIMITS } from "../../src/base/limits.js";
import { oneLine } from "../../src/base/text/escape.js";
import { excerpt } from "../../src/base/text/excerpt.js";
import { type Evidence, type Finding, deny } from "../../src/model/findings.js";
import type { JobBase, ValidationJob } from "../../src/protocol/messages.js";
import { placeArtifacts } from "../checkouts/artifacts.js";
import type { Checkout } from "../checkouts/checkout.js";
import { prepareCheckout } from "../checkouts/prepare.js";
import { placeIn } from "../checkouts/setup.js";
import type { Commit } from "../git/objects.js";
import { type ProcessResult, howItEnded, runShell } from "../process/launch.js";
import type { Workspace } from "../worker/workspace.js";

export interface GateSetting {
  workspace: Workspace;
  job: JobBase;
  timeout: string;
  signal: AbortSignal;
}

export interface CommandResult {
  ending: ProcessResult;
  evidence: Evidence;
}

/** A prepared checkout, to run commands in. */
export interface GateCheckout {
  checkout: Checkout;
  /** Set when `setup` failed, so that no command can be expected to pass. */
  failedSetup?: CommandResult;
  run: (kind: string, command: string) => Promise<CommandResult>;
}

export async function inCleanCheckout<T>(
  setting: GateSetting,
  commit: Pick<Commit, "id" | "tree">,
  use: (gateCheckout: GateCheckout) => Promise<T>,
): Promise<T> {
  const { workspace, job, timeout, signal } = setting;
  const lease = await workspace.checkouts.lease("auditor");
  try {
    const { checkout } = lease;
    const place = placeIn(checkout, job, timeout, signal);
    const record = async (kind: string, command: string, ending: ProcessResult): Promise<CommandResult> => {
      signal.throwIfAborted();
      const exit = ending.timedOut ? null : ending.exit;
      const output = await workspace.blobs.put(ending.output);
      return { ending, evidence: { kind, command, exit, output, tree: commit.tree, ms: ending.ms } };
    };
    const setup = await prepareCheckout(checkout, job, commit.id, place);
    // Whatever setup did to tracked files is not what would land.
    if (setup) await checkout.load(commit.id);
    await placeArtifacts(checkout.git, job.artifacts, workspace.blobs);
    return await use({
      checkout,
      failedSetup: setup && setup.exit !== 0 ? await record("setup", job.setup ?? "", setup) : undefined,
      run: async (kind, command) => record(kind, command, await runShell(command, place)),
    });
  } finally {
    lease.release();
  }
}

export function passed({ evidence }: CommandResult): boolean {
  return evidence.exit === 0;
}

function failureOf({ ending, evidence: { kind, command } }: CommandResult, timeout: string): Finding {
  // Findings go to agents, so of a hidden gate they tell only that it failed. The evidence has the rest.
  const hidden = kind === "hidden_gate";
  const output = `${howItEnded(ending)}\n${excerpt(ending.output, LIMITS.excerptChars)}`.trimEnd();
  const subject = hidden ? "A hidden gate" : `The ${kind} \`${oneLine(command, 200)}\``;
  if (ending.timedOut) {
    const details = { expected: `an end within ${timeout}`, actual: hidden ? howItEnded(ending) : output };
    return deny("timeout", `${subject} ran out of time.`, details);
  }
  if (hidden) {
    const message = `${subject} failed in a clean checkout. Make the change right for every input that the task covers, not only for the tests that you can see.`;
    return deny("gate", message, { expected: "exit 0", actual: "a failure; its command and output are not shown" });
  }
  const message = `${subject} ${howItEnded(ending)} in a clean checkout.`;
  return deny(kind === "diagnostics" ? kind : "gate", message, { expected: "exit 0", actual: output });
}

/** Objects to each run that failed. */
export function checkedBy(runs: readonly CommandResult[], timeout: string): Required<Checked> {
  const failed = runs.filter((ran) => !passed(ran));
  return {
    findings: failed.map((ran) => failureOf(ran, timeout)),
    evidence: runs.map(({ evidence }) => evidence),
    rerun: failed.some(({ ending }) => !ending.timedOut),
  };
}

/** Runs a validation's commands, and then its hidden gates, one after the other in one checkout. */
export function runValidation(
  setting: GateSetting,
  commit: Pick<Commit, "id" | "tree">,
  { commands, hidden = [], criteria }: Pick<ValidationJob, "commands" | "hidden" | "criteria">,
): Promise<Checked> {
  return inCleanCheckout(setting, commit, async ({ failedSetup, run }) => {
    if (failedSetup) return checkedBy([failedSetup], setting.timeout);
    const runs: CommandResult[] = [];
    const kind = criteria ? "kill criterion" : "validation";
    for (const command of commands) runs.push(await run(kind, command));
    for (const command of hidden) runs.push(await run("hidden_gate", command));
    return checkedBy(runs, setting.timeout);
  });
}
