// Builds the events that a fork begins with.
import { BadInput } from "../../../src/base/errors.js";
import type { Supplied } from "../../../src/events/parts.js";
import type { DataOf, Draft } from "../../../src/events/schema.js";
import type { Finding } from "../../../src/model/findings.js";
import type { DecisionOf } from "../../../src/protocol/decision.js";
import { getCredit } from "../../../src/state/credit.js";
import { type RunState, getTask, listTasks } from "../../../src/state/state.js";
import { handleAmendment } from "./amendments.js";
import { Decision } from "./decision.js";
import { reopenRun, updateSkippedTasks } from "./reopening.js";

/** The config and the plan that a fork uses in place of the original run's. */
export interface ForkChanges {
  reload?: DataOf<"config.reloaded">;
  amend?: Pick<DecisionOf<"amend">, "source" | "plan">;
}

export interface Forking extends ForkChanges {
  by: string;
  now: number;
  /** A fork onto a new base then starts no task but those that it carries over, until it is resumed. */
  paused?: boolean;
}

/** A done task's work, or why it cannot be carried over. */
export interface CarriedWork {
  task: string;
  change?: Supplied["change"];
  fault?: Finding;
}

function applyForkChanges(decision: Decision, { by, reload, amend }: Forking): Draft[] {
  if (reload) decision.emit({ type: "config.reloaded", data: reload });
  if (amend) handleAmendment(decision, { kind: "amend", by, ...amend, was: decision.state.started.source.blob });
  return decision.events;
}

/** Returns the events that follow those which the run `id` shares with `from`. */
export function forkAt(from: RunState, id: string, forking: Forking): Draft[] {
  if (from.cancelled) {
    throw new BadInput(
      `The run ${from.run} was cancelled at event ${from.cancelled.seq}. Fork it --at an earlier one.`,
    );
  }
  const decision = new Decision({ ...from, run: id }, forking.now);
  decision.emit({ type: "run.forked", data: { by: forking.by, from: from.run, seq: from.seq } });
  for (const task of listTasks(from)) if (task.phase === "cleared") decision.emitForTask(task, "approval.lapsed", {});
  // The shared events may end between a failure and the skips that belong to it.
  updateSkippedTasks(decision, forking.by);
  if (from.phase === "validating") reopenRun(decision);
  return applyForkChanges(decision, forking);
}

/**
 * Builds the first event of a fork onto a new base.
 * It has no `repair`, so that no agent is called for work that had landed.
 */
export function buildRestartEvent(
  from: RunState,
  base: { id: string; tree: string; branch?: string },
): Draft<"run.started"> {
  const { source, flags, author, keeps_spaces, root } = from.started;
  const tasks = listTasks(from).filter(({ id, phase }) => id !== from.repair || phase === "done");
  const plan = { ...from.plan, repair: undefined, tasks: tasks.map(({ spec }) => spec) };
  const start = { source, plan, settings: from.settings, flags: { ...flags, ledger: undefined }, author, keeps_spaces };
  return {
    type: "run.started",
    data: { ...start, root, branch: base.branch ?? from.started.branch, base: base.id, tree: base.tree },
  };
}

/**
 * Returns the next events of a fork onto a new base.
 * `work` is in the order in which it landed. Failed tasks stay failed.
 */
export function forkOnto(fresh: RunState, from: RunState, work: readonly CarriedWork[], forking: Forking): Draft[] {
  const { by, now, paused } = forking;
  const decision = new Decision(fresh, now);
  const validated = from.validation.status === "passed";
  decision.emit({
    type: "run.forked",
    data: { by, from: from.run, seq: from.seq, onto: fresh.head, validated, paused },
  });
  decision.emit({ type: "plan.pinned", data: { by, source: from.started.source, plan: from.written, written: [] } });
  const carry = (task: string, data: DataOf<"task.carried">): boolean =>
    decision.offer({ type: "task.carried", task, data });

  let after: string | undefined;
  for (const item of work) {
    const credit = getCredit(getTask(from, item.task));
    if (item.fault) {
      carry(item.task, { next: "failed", findings: [item.fault], credit });
      continue;
    }
    const artifacts = from.artifacts.find(({ task }) => task === item.task)?.list;
    carry(item.task, {
      next: "pending",
      supplied: { origin: "fork", change: item.change, artifacts, after },
      findings: [],
      credit,
    });
    after = item.task;
  }
  const carried = new Set(work.map(({ task }) => task));
  for (const { id, phase, feedback, notes } of listTasks(from)) {
    if (!fresh.tasks.positions.has(id)) continue;
    if ((phase === "failed" || phase === "blocked") && !carried.has(id))
      carry(id, { next: phase, findings: [...feedback] });
    for (const { by, text } of notes) decision.emit({ type: "task.told", task: id, data: { by, text } });
  }
  for (const { task, suggestion } of from.accepted)
    decision.offer({ type: "amendment.accepted", task, data: { suggestion } });
  updateSkippedTasks(decision, by);
  return applyForkChanges(decision, forking);
}
