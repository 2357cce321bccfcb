// Runs commands on exactly one tree, in a clean checkout that no agent has touched (I6, I7).
import type { AuditStepResult } from "../../machines/auditor.js";
import { LIMITS } from "../../src/base/limits.js";
import { toOneLine } from "../../src/base/text/escape.js";
import { shortenOutput } from "../../src/base/text/excerpt.js";
import { type Evidence, type Finding, deny } from "../../src/model/findings.js";
import type { TestRun } from "../../src/model/named-tests.js";
import type { JobBase } from "../../src/protocol/messages.js";
import { placeArtifacts } from "../checkouts/artifacts.js";
import type { Checkout } from "../checkouts/checkout.js";
import { prepareCheckout } from "../checkouts/prepare.js";
import { buildLaunchOptions } from "../checkouts/setup.js";
import type { Commit } from "../git/objects.js";
import { type ProcessResult, describeExit } from "../process/launch.js";
import { runAndCollectTests } from "../test-reports/collect.js";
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
  /** The named results of the test runners that it started. */
  runs: TestRun[];
}

/** A prepared checkout in which commands can be run. */
export interface GateCheckout {
  checkout: Checkout;
  /** Set when `setup` failed, in which case no command can be expected to pass. */
  failedSetup?: CommandResult;
  run: (kind: string, command: string) => Promise<CommandResult>;
  release: () => void;
}

/** Leases a checkout of the commit and runs `setup` in it. The caller releases it, unless this rejects. */
export async function openGateCheckout(
  { workspace, job, timeout, signal }: GateSetting,
  commit: Pick<Commit, "id" | "tree">,
): Promise<GateCheckout> {
  const lease = await workspace.checkouts.lease("auditor");
  try {
    const { checkout } = lease;
    const options = buildLaunchOptions(checkout, job, timeout, signal);
    const record = async (
      kind: string,
      command: string,
      ending: ProcessResult,
      runs: TestRun[] = [],
    ): Promise<CommandResult> => {
      signal.throwIfAborted();
      const exit = ending.timedOut ? null : ending.exit;
      const output = await workspace.blobs.put(ending.output);
      const tests = runs.length > 0 ? await workspace.blobs.put(JSON.stringify(runs)) : undefined;
      return { ending, runs, evidence: { kind, command, exit, output, tree: commit.tree, ms: ending.ms, tests } };
    };
    const setup = await prepareCheckout(checkout, job, commit.id, options);
    // What `setup` did to tracked files is undone, because it would not land.
    if (setup) await checkout.load(commit.id);
    await placeArtifacts(checkout.git, job.artifacts, workspace.blobs);
    return {
      checkout,
      failedSetup: setup && setup.exit !== 0 ? await record("setup", job.setup ?? "", setup) : undefined,
      run: async (kind, command) => {
        const { ending, runs } = await runAndCollectTests(command, checkout, options);
        return record(kind, command, ending, runs);
      },
      release: () => lease.release(),
    };
  } catch (error) {
    lease.release();
    throw error;
  }
}

/** Lends a prepared checkout to `use`, for a caller that runs a single command or only reads files. */
export async function withCleanCheckout<T>(
  setting: GateSetting,
  commit: Pick<Commit, "id" | "tree">,
  use: (gateCheckout: GateCheckout) => Promise<T>,
): Promise<T> {
  const gateCheckout = await openGateCheckout(setting, commit);
  try {
    return await use(gateCheckout);
  } finally {
    gateCheckout.release();
  }
}

export function hasPassed({ evidence }: CommandResult): boolean {
  return evidence.exit === 0;
}

function describeFailure({ ending, evidence: { kind, command } }: CommandResult, timeout: string): Finding {
  // Findings go to agents, so they say only that a hidden gate failed. The evidence has the rest.
  const hidden = kind === "hidden_gate";
  const output = `${describeExit(ending)}\n${shortenOutput(ending.output, LIMITS.excerptChars)}`.trimEnd();
  const subject = hidden ? "A hidden gate" : `The ${kind} \`${toOneLine(command, 200)}\``;
  if (ending.timedOut) {
    const details = { expected: `an end within ${timeout}`, actual: hidden ? describeExit(ending) : output };
    return deny("timeout", `${subject} ran out of time.`, details);
  }
  if (hidden) {
    const message = `${subject} failed in a clean checkout. Make the change right for every input that the task covers, not only for the tests that you can see.`;
    return deny("gate", message, { expected: "exit 0", actual: "a failure; its command and output are not shown" });
  }
  const message = `${subject} ${describeExit(ending)} in a clean checkout.`;
  return deny(kind === "diagnostics" ? kind : "gate", message, {
    expected: "exit 0",
    actual: output,
    exit: ending.exit ?? undefined,
  });
}

/** Turns commands' results into a step's result, with one finding for each command that failed. */
export function judgeCommands(
  results: readonly CommandResult[],
  timeout: string,
): Required<Omit<AuditStepResult, "applied" | "notes">> {
  const failures = results.filter((result) => !hasPassed(result));
  return {
    findings: failures.map((result) => describeFailure(result, timeout)),
    evidence: results.map(({ evidence }) => evidence),
    failed: failures.length > 0,
    rerun: failures.some(({ ending }) => !ending.timedOut),
  };
}
