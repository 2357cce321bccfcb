// Runs commands on exactly one tree, in a clean checkout that no agent has touched (I6, I7).
import type { AuditStepResult } from "../../machines/auditor.js";
import { LIMITS } from "../../src/base/limits.js";
import { toOneLine } from "../../src/base/text/escape.js";
import { shortenOutput } from "../../src/base/text/excerpt.js";
import { type Finding, PORT_CURES, deny, warn } from "../../src/model/findings.js";
import { findAddressInUse } from "../../src/runners/address-in-use.js";
import { placeArtifacts } from "../checkouts/artifacts.js";
import type { Checkout } from "../checkouts/checkout.js";
import { listModified } from "../checkouts/modified.js";
import { prepareCheckout } from "../checkouts/prepare.js";
import { buildGateOptions, buildLaunchOptions } from "../checkouts/setup.js";
import type { Commit } from "../git/objects.js";
import { describeExit } from "../process/launch.js";
import { explainUnseenFiles } from "../sandbox/untracked-files.js";
import { runAndCollectTests } from "../test-reports/collect.js";
import { type CommandResult, type GateSetting, hasPassed, recordResult } from "./command-result.js";
import { KeptResults } from "./kept-results.js";

export interface GateRunOptions {
  /** A shorter time limit than the job's. */
  timeoutMs?: number;
  /** Variables to add to the environment. */
  env?: Record<string, string>;
}

/** A prepared checkout in which commands can be run. */
export interface GateCheckout {
  checkout: Checkout;
  tree: string;
  /** Set when `setup` failed, in which case no command can be expected to pass. */
  failedSetup?: CommandResult;
  /** Really runs the command, and keeps its result. */
  run: (kind: string, command: string, options?: GateRunOptions) => Promise<CommandResult>;
  release: () => void;
}

/** Leases a checkout of the commit and runs `setup` in it. The caller releases it, unless this rejects. */
export async function openGateCheckout(
  setting: GateSetting,
  commit: Pick<Commit, "id" | "tree">,
): Promise<GateCheckout> {
  const { workspace, job, timeout, signal } = setting;
  const { tree } = commit;
  const lease = await workspace.checkouts.lease("auditor");
  try {
    const { checkout } = lease;
    const options = buildLaunchOptions(checkout, job, timeout, signal);
    const setup = await prepareCheckout(checkout, job, commit.id, options);
    // What `setup` did to tracked files is undone, because it would not land.
    if (setup) await checkout.load(commit.id);
    await placeArtifacts(checkout.git, job.artifacts, workspace.blobs);

    const addAdvice = (result: CommandResult): CommandResult => {
      const { ending, evidence } = result;
      if (hasPassed(result)) return result;
      return { ...result, advice: explainUnseenFiles(options.sandbox, evidence.command, ending.output) };
    };
    const earlier: string[] = [];
    const run: GateCheckout["run"] = async (kind, command, { env, timeoutMs = options.timeoutMs } = {}) => {
      const inputs = { tree, command, env, after: [...earlier] };
      // The gate's files are there for the hidden gate whether diagnostics ran in between or not.
      if (kind !== "diagnostics") earlier.push(command);
      const result = await new KeptResults(workspace.repository, job).keep(inputs, async () => {
        const gateOptions = buildGateOptions(options, job.settings);
        const own = {
          ...gateOptions,
          env: { ...gateOptions.env, ...env },
          timeoutMs: Math.min(timeoutMs, options.timeoutMs),
        };
        const tested = await runAndCollectTests(command, checkout, own);
        signal.throwIfAborted();
        return { ...tested, rewrote: (await listModified(checkout)).length > 0 };
      });
      return addAdvice(await recordResult(setting, { kind, command, tree }, result));
    };
    const failedSetup =
      setup && setup.exit !== 0
        ? await recordResult(setting, { kind: "setup", command: job.setup ?? "", tree }, { ending: setup, runs: [] })
        : undefined;
    return { checkout, tree, failedSetup: failedSetup && addAdvice(failedSetup), run, release: () => lease.release() };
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

function describeFailure(
  { ending, uncovered, advice, evidence: { kind, command } }: CommandResult,
  timeout: string,
): Finding {
  // Findings go to agents, so they say only that a hidden gate failed. The evidence has the rest.
  const hidden = kind === "hidden_gate";
  const output = `${describeExit(ending)}\n${shortenOutput(ending.output, LIMITS.excerptChars)}`.trimEnd();
  const subject = hidden ? "A hidden gate" : `The ${kind} \`${toOneLine(command, 200)}\``;
  if (ending.timedOut) {
    const details = { expected: `an end within ${timeout}`, actual: hidden ? describeExit(ending) : output };
    return deny("timeout", `${subject} ran out of time.`, details);
  }
  if (hidden) {
    const message = `${subject} failed in a clean checkout.`;
    const forAgent =
      "Make the change right for every input that the task covers, not only for the tests that you can see.";
    return deny("gate", message, {
      advice: forAgent,
      expected: "exit 0",
      actual: "a failure; its command and output are not shown",
    });
  }
  const message = [`${subject} ${describeExit(ending)} in a clean checkout.`, uncovered, advice]
    .filter(Boolean)
    .join(" ");
  return deny(kind === "diagnostics" ? kind : "gate", message, {
    expected: "exit 0",
    actual: output,
    exit: ending.exit ?? undefined,
  });
}

/** A gate that passes although its server could not start may have tested another server (I14). */
function warnOfAddressInUse({ ending, evidence: { kind } }: CommandResult): Finding[] {
  const line = findAddressInUse(ending.output);
  if (line === undefined) return [];
  const hidden = kind === "hidden_gate";
  const message = `${hidden ? "A hidden gate" : `The ${kind}`} passed, but said that an address was in use, so it may have tested another server than its own. ${PORT_CURES}`;
  return [warn("address-in-use", message, { actual: hidden ? undefined : toOneLine(line, 300) })];
}

/** Turns commands' results into a step's result, with one finding for each command that failed. */
export function judgeCommands(
  results: readonly CommandResult[],
  timeout: string,
): Required<Omit<AuditStepResult, "applied" | "notes" | "details">> {
  const failures = results.filter((result) => !hasPassed(result));
  return {
    findings: results.flatMap((result) =>
      hasPassed(result) ? warnOfAddressInUse(result) : describeFailure(result, timeout),
    ),
    evidence: results.map(({ evidence }) => evidence),
    failed: failures.length > 0,
    rerun: failures.some(({ ending }) => !ending.timedOut),
  };
}
