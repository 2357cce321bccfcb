// Turns one audited stop of an agent that a person drives into events. Each turn is a task, and each stop an attempt.
// Nothing lands, and the run is finished again after each stop, so it never owes a job.
import type { DataOf, Draft, Inspection } from "../../../src/events/schema.js";
import type { Report } from "../../../src/model/agent-output.js";
import { type Verdict, buildVerdict } from "../../../src/model/findings.js";
import { nameKeptRef } from "../../../src/model/refs.js";
import { type RunState, getTask, listTasks } from "../../../src/state/state.js";
import { findRow } from "../../../src/state/table.js";
import { Decision } from "./decision.js";
import { warnIfFlaky } from "./queue.js";

export interface TimedInspection {
  inspection: Inspection;
  ms: number;
}

export interface AuditedStop {
  stop: DataOf<"conversation.stopped">;
  /** The working tree, as one commit on the turn's base. */
  work: string;
  report: Report;
  /** The inspection whose gate failed and was run again, if there was one. */
  first?: TimedInspection;
  last: TimedInspection;
}

const WORKER = "hook";

export function buildStopVerdict({ first, last: { inspection } }: AuditedStop): Verdict {
  const findings = [...inspection.findings, ...warnIfFlaky(first?.inspection, inspection)];
  return buildVerdict("post_execution", findings, inspection.notes);
}

/** Names the ref that must hold the work of a turn's next stop before its events are written (I1). */
export function nameNextStopRef(state: RunState, turn: string): string {
  return nameKeptRef(state.run, turn, `${(findRow(state.tasks, turn)?.attempts ?? 0) + 1}`);
}

/** Returns the events from before the audit and those from after it. */
export function decideStop(state: RunState, audited: AuditedStop): { before: Draft[]; after: Draft[] } {
  const { stop, work, report, first, last } = audited;
  const { id, agent } = stop.task;
  const ref = nameNextStopRef(state, id);
  const decision = new Decision(state, 0);
  decision.emit({ type: "conversation.stopped", data: stop });
  const attempt = getTask(decision.state, id).used + 1;
  decision.emit({
    type: "task.dispatched",
    task: id,
    attempt,
    data: { next: "execute", base: stop.base, slot: 0, agent },
  });
  const task = getTask(decision.state, id);
  const job = decision.state.seq;
  decision.emitForTask(task, "phase.finished", { job, worker: WORKER, ms: 0, phase: "execute", work });
  decision.emitForTask(task, "work.kept", { job, ref, commit: work });
  decision.emitForTask(task, "report.submitted", { ...report, next: "validate", findings: [] });
  decision.emitForTask(task, "gate.ordered", { next: "stacked", ahead: [] });
  const early = decision.events.length;

  const finishGate = ({ inspection, ms }: TimedInspection): void =>
    void decision.emitForTask(task, "gate.finished", { ...inspection, job: decision.state.seq, worker: WORKER, ms });
  if (first) {
    finishGate(first);
    decision.emitForTask(task, "gate.ordered", { next: "alone", ahead: [] });
  }
  finishGate(last);
  const verdict = buildStopVerdict(audited);
  const evidence = [...(first?.inspection.evidence ?? []), ...last.inspection.evidence];
  decision.emitForTask(task, "report.validated", { ...verdict, evidence, patch: last.inspection.patch });
  if (verdict.status === "approved") decision.emitForTask(task, "task.completed", {});
  else decision.emitForTask(task, "attempt.failed", { next: "failed", findings: [], free: false });
  const isWhole = listTasks(decision.state).every(({ phase }) => phase === "done");
  decision.emit({ type: "run.finished", data: { status: isWhole ? "done" : "gaps" } });
  return { before: decision.events.slice(0, early), after: decision.events.slice(early) };
}
