// What the dashboard shows of one task: for each attempt, what was proposed beside what was done.
import type { Event } from "../../events/schema.js";
import { findWrittenPath, isSameAction, listWrittenPaths } from "../../model/actions.js";
import type { Action } from "../../model/agent-output.js";
import type { Finding } from "../../model/findings.js";
import type { RunState, TaskState } from "../../state/state.js";
import type { Totals } from "../../state/usage.js";
import { type AttemptHistory, collectAttempts } from "../attempts.js";
import { type Step, suggestStepsForTask } from "../next-steps.js";
import { formatWait } from "../waits.js";
import { type TaskCard, buildTaskCard } from "./overview.js";

export type Verb = "approve" | "reject" | "retry";

export interface ActionRow {
  tool: string;
  target: string;
  /** `changed` is a file that differs although no call named it. */
  mark: "planned" | "done" | "undone" | "proposed" | "unproposed" | "denied" | "changed";
  times: number;
  reasoning?: string;
  findings?: Finding[];
}

export type AttemptDetail = Omit<AttemptHistory, "proposal" | "denied" | "allowed"> & {
  proposed: ActionRow[];
  done: ActionRow[];
};

export interface TaskDetail extends TaskCard {
  /** The view shows the state after this event. */
  seq: number;
  /** What a person is asked to approve. */
  asks?: string;
  objective?: string;
  acceptance: string[];
  gate: string;
  run?: string;
  commit: string | null;
  usage: Totals;
  history: AttemptDetail[];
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

function buildAttemptDetail({ proposal, denied, allowed, ...story }: AttemptHistory): AttemptDetail {
  const wasDone = (action: Action): boolean =>
    allowed.some((call) => matches(action, call)) || story.paths.includes(findWrittenPath(action) ?? "");
  const wasProposed = (call: Action): boolean => proposal.some((action) => matches(action, call));
  const named = new Set(listWrittenPaths(allowed));
  return {
    ...story,
    proposed: proposal.map((action) =>
      toActionRow(action, wasDone(action) ? "done" : story.report ? "undone" : "planned"),
    ),
    done: mergeRepeats([
      ...denied.map(({ action, findings }) => ({ ...toActionRow(action, "denied"), findings })),
      ...allowed.map((call) => toActionRow(call, wasProposed(call) ? "proposed" : "unproposed")),
      ...story.paths
        .filter((path) => !named.has(path))
        .map((path) => toActionRow({ tool: "Changed", parameters: path }, "changed")),
    ]),
  };
}

function listDecisions({ phase }: TaskState): Verb[] {
  if (phase === "waiting") return ["approve", "reject", "retry"];
  return phase === "failed" || phase === "blocked" ? ["retry"] : [];
}

/** `events` are the task's, up to the state. */
export function buildTaskDetail(state: RunState, task: TaskState, events: Iterable<Event>): TaskDetail {
  const { objective, acceptance, gate, run } = task.spec;
  return {
    ...buildTaskCard(state, task),
    seq: state.seq,
    asks: task.phase === "waiting" ? formatWait(task) : undefined,
    objective,
    acceptance,
    gate,
    run,
    commit: task.commit,
    usage: task.usage,
    history: collectAttempts(events).map(buildAttemptDetail),
    verbs: state.cancelled ? [] : listDecisions(task),
    next: suggestStepsForTask(state, task),
  };
}
