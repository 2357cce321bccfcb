// What the dashboard shows of one task: for each attempt, what was proposed beside what was done.
import type { Event } from "../../events/schema.js";
import { findWrittenPath, isSameAction, listWrittenPaths } from "../../model/actions.js";
import type { Action } from "../../model/agent-output.js";
import { type Finding, stateFact } from "../../model/findings.js";
import type { TestEdit } from "../../model/test-edits.js";
import type { TaskState } from "../../state/state.js";
import type { Totals } from "../../state/usage.js";
import type { AttemptHistory } from "../attempts.js";
import { findCure } from "../cures.js";
import { suggestStepsForTask } from "../next-steps.js";
import type { Step } from "../step-list.js";
import { formatWait } from "../waits.js";
import { type EventRow, type Moment, type TaskCard, buildEventRow, buildTaskCard } from "./overview.js";
import { groupCutOffSpans, sumTaskUsage } from "./spending.js";

export type Verb = "approve" | "reject" | "retry";

export interface ActionRow {
  tool: string;
  target: string;
  /** `changed` is a file that differs although no call named it. */
  mark: "planned" | "done" | "undone" | "proposed" | "unproposed" | "denied" | "changed" | "running" | "interrupted";
  times: number;
  reasoning?: string;
  findings?: Finding[];
}

export type AttemptDetail = Omit<AttemptHistory, "proposal" | "denied" | "allowed"> & {
  proposed: ActionRow[];
  done: ActionRow[];
  testEdits: TestEdit[];
  /** The blob of the diff that adds the challenger's tests. */
  challengePatch?: string;
};

export interface TaskDetail extends TaskCard {
  /** The view shows the state after this event. */
  seq: number;
  /** The job that it waits for. */
  job: number | null;
  /** What a person is asked to approve. */
  asks?: string;
  objective?: string;
  acceptance: string[];
  gate: string;
  run?: string;
  commit: string | null;
  usage: Totals;
  history: AttemptDetail[];
  /** What people decided about it, oldest first. */
  decisions: EventRow[];
  /** What a person can decide now. */
  verbs: Verb[];
  next: Step[];
}

function toActionRow({ tool, file_path, parameters, reasoning }: Action, mark: ActionRow["mark"]): ActionRow {
  return { tool, target: tool === "Bash" ? parameters : (file_path ?? parameters), mark, times: 1, reasoning };
}

/** Merges repeated calls into one row with a count, because agents often repeat themselves. */
function mergeRepeats(actionRows: readonly ActionRow[]): ActionRow[] {
  const rows = new Map<string, ActionRow>();
  for (const actionRow of actionRows) {
    const key = JSON.stringify([actionRow.tool, actionRow.target, actionRow.mark]);
    rows.set(key, { ...actionRow, times: (rows.get(key)?.times ?? 0) + 1 });
  }
  return [...rows.values()];
}

function matches(proposed: Action, call: Action): boolean {
  return isSameAction(proposed, call) && (call.tool !== "Read" || proposed.file_path === call.file_path);
}

/** `current` marks the last allowed call, if that has not ended. */
function listActions(
  { proposal, denied, allowed, paths, report }: AttemptHistory,
  current?: "running" | "interrupted",
): Pick<AttemptDetail, "proposed" | "done"> {
  const [ended, open] = current ? [allowed.slice(0, -1), allowed.slice(-1)] : [allowed, []];
  const markProposed = (action: Action): ActionRow["mark"] => {
    if (current && open.some((call) => matches(action, call))) return current;
    if (ended.some((call) => matches(action, call)) || paths.includes(findWrittenPath(action) ?? "")) return "done";
    return report ? "undone" : "planned";
  };
  const wasProposed = (call: Action): boolean => proposal.some((action) => matches(action, call));
  const named = new Set(listWrittenPaths(allowed));
  return {
    proposed: proposal.map((action) => toActionRow(action, markProposed(action))),
    // The page shows the end of this list first.
    done: mergeRepeats([
      ...ended.map((call) => toActionRow(call, wasProposed(call) ? "proposed" : "unproposed")),
      ...paths
        .filter((path) => !named.has(path))
        .map((path) => toActionRow({ tool: "Changed", parameters: path }, "changed")),
      ...denied.map(({ action, findings }) => ({ ...toActionRow(action, "denied"), findings })),
      ...open.map((call) => toActionRow(call, current ?? "running")),
    ]),
  };
}

/** Puts a person's cure in place of the advice to the agent. Only the latest attempt can still be cured. */
function addressPerson(history: AttemptHistory, isCurable: boolean): AttemptHistory {
  const reword = (findings: readonly Finding[]): Finding[] =>
    findings.map((one) => ({ ...one, message: stateFact(one), cure: isCurable ? findCure(one) : undefined }));
  const denied = history.denied.map(({ action, findings }) => ({ action, findings: reword(findings) }));
  return { ...history, findings: reword(history.findings), denied };
}

function buildAttemptDetail(
  history: AttemptHistory,
  events: readonly Event[],
  current?: "running" | "interrupted",
): AttemptDetail {
  const { proposal, denied, allowed, ...story } = history;
  const gate = events.findLast(
    (event): event is Event<"gate.finished"> => event.type === "gate.finished" && event.attempt === story.attempt,
  )?.data;
  return {
    ...story,
    ...listActions({ ...story, proposal, denied, allowed }, current),
    testEdits: gate?.test_edits ?? [],
    challengePatch: gate?.challenge_patch,
  };
}

/** The log records when a call is allowed but not when it ends, so a call counts as open until the next event. */
function endsWithCall(events: readonly Event[]): boolean {
  const last = events.findLast(({ type }) => !["usage.recorded", "task.told", "job.stopped"].includes(type));
  return last?.type === "action.audited" && last.data.status === "approved";
}

function listVerbs({ phase }: TaskState): Verb[] {
  if (phase === "waiting") return ["approve", "reject", "retry"];
  return phase === "failed" || phase === "blocked" ? ["retry"] : [];
}

export interface TaskRecord {
  /** The task's events up to the moment, and the attempts that they describe. */
  events: readonly Event[];
  attempts: readonly AttemptHistory[];
  /** The transcript shows that the last call has ended. */
  callHasEnded: boolean;
}

export function buildTaskDetail(moment: Moment, task: TaskState, record: TaskRecord): TaskDetail {
  const { state, spans, idle } = moment;
  const { events, attempts, callHasEnded } = record;
  const current = callHasEnded || !endsWithCall(events) ? undefined : idle ? "interrupted" : "running";
  const { objective, acceptance, gate, run } = task.spec;
  return {
    ...buildTaskCard(moment, task),
    seq: state.seq,
    job: task.job,
    asks: task.phase === "waiting" ? formatWait(task) : undefined,
    objective,
    acceptance,
    gate,
    run,
    commit: task.commit,
    usage: sumTaskUsage(task, groupCutOffSpans(spans, state.seq).get(task.id)),
    history: attempts.map((one) => {
      const isLatest = one === attempts.at(-1);
      const worded = addressPerson(one, isLatest && task.phase !== "done" && !state.started.conversation);
      return buildAttemptDetail(worded, events, isLatest ? current : undefined);
    }),
    decisions: events.filter(({ data }) => "by" in data && data.by !== undefined).map(buildEventRow),
    verbs: state.cancelled ? [] : listVerbs(task),
    next: suggestStepsForTask(state, task),
  };
}
