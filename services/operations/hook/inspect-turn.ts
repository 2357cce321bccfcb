// Has the auditor machine inspect a turn, so that the agent is not blamed for what was red at the turn's base.
import type { AuditedStop, TimedInspection } from "../../../machines/orchestrator/decide/conversation.js";
import { CannotGoOn, requireDefined } from "../../../src/base/errors.js";
import type { Inspection } from "../../../src/events/schema.js";
import type { GateJob } from "../../../src/protocol/messages.js";
import { judgeKnownFailures, nameFailedTests } from "../../../src/runners/known-failures.js";
import { failsAlike } from "../../../src/runners/same-failure.js";
import { createAuditorServices, runAuditJob } from "../../auditor/auditor.js";
import { type CommandResult, hasPassed } from "../../auditor/command-result.js";
import { findKeptResults, runOnCommit } from "../../auditor/run-on-tree.js";
import type { Commit } from "../../git/objects.js";
import { maskDeep } from "../../secrets/known.js";
import type { Workspace } from "../../worker/workspace.js";

export interface TurnInspection extends Pick<AuditedStop, "first" | "last"> {
  knownFailures?: string[];
  /** The gate failed, but does not hold the agent. This says why, for the person. */
  excuse?: string;
}

const isOfGate = ({ rule }: { rule: string }): boolean => rule === "gate" || rule === "timeout";

async function inspect(workspace: Workspace, job: GateJob, signal: AbortSignal): Promise<TimedInspection> {
  const start = performance.now();
  const result = await runAuditJob(job, createAuditorServices(workspace, job, signal));
  if (result.kind === "gate")
    return { inspection: maskDeep(result.inspection), ms: Math.round(performance.now() - start) };
  signal.throwIfAborted();
  throw new CannotGoOn(result.kind === "trouble" ? result.message : "The audit was interrupted.");
}

/** The failure is kept as a warning, so that the log shows it. */
function excuseGate(inspection: Inspection, excuse: string): Inspection {
  const findings = inspection.findings.map((one) => (isOfGate(one) ? { ...one, severity: "warn" as const } : one));
  return { ...inspection, findings, rerun: false, notes: [...(inspection.notes ?? []), excuse] };
}

function explainRedBase({ evidence: { kind }, ending }: CommandResult, reason: string): string {
  const cause = kind === "setup" || ending.timedOut ? "" : ` ${reason}`;
  return `The ${kind} failed before this turn too, so it does not hold the agent, and the change is untested.${cause}`;
}

/** The base is run only after the gate has failed. */
export async function inspectTurn(
  workspace: Workspace,
  job: GateJob,
  base: Commit,
  signal: AbortSignal,
): Promise<TurnInspection> {
  const first = await inspect(workspace, job, signal);
  const { findings, evidence, tree } = first.inspection;
  const hiddenGateRan = evidence.some(({ kind }) => kind === "hidden_gate");
  if (!findings.some(isOfGate) && !first.inspection.rerun) return { last: first, knownFailures: job.known_failures };

  let knownFailures = job.known_failures;
  let isCovered = false;
  if (findings.some(isOfGate) && !hiddenGateRan) {
    const { gate: command, timeout } = job.task;
    const setting = { workspace, job, timeout, signal };
    const findOwnRun = (known_failures?: string[], mayReuse = hasPassed): Promise<CommandResult[]> =>
      findKeptResults({ ...setting, job: { ...job, known_failures } }, requireDefined(tree, "the turn's tree"), [
        { kind: "gate", command, mayReuse },
      ]);
    const [now] = await findOwnRun(knownFailures, () => true);
    // An earlier failure may have had a cause outside the files, such as a database that has been started since.
    const mayReuse = (earlier: CommandResult): boolean => hasPassed(earlier) || (!!now && failsAlike(earlier, now));
    const [ran] = await runOnCommit(setting, base, [{ kind: "base", command, mayReuse }]);
    const before = requireDefined(ran, "the gate's result on the base");
    if (!hasPassed(before)) {
      const names = [...new Set([...(knownFailures ?? []), ...nameFailedTests(before.runs)])];
      const judged = judgeKnownFailures(before, names);
      if ("reason" in judged) {
        const subject =
          before.evidence.kind === "setup" ? before : { ...before, evidence: { ...before.evidence, kind: "gate" } };
        const excuse = explainRedBase(subject, before.doubt ?? judged.reason);
        return { last: { ...first, inspection: excuseGate(first.inspection, excuse) }, knownFailures, excuse };
      }
      knownFailures = names;
      isCovered = (await findOwnRun(names)).length > 0;
    }
  }
  if (!first.inspection.rerun) return { last: first, knownFailures };
  // If the known failures cover the first run, that run did not fail. Otherwise this rules out a flake.
  const last = await inspect(workspace, { ...job, known_failures: knownFailures }, signal);
  return { first: isCovered ? undefined : first, last, knownFailures };
}
