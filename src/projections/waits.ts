// What a person is asked to approve, and the plan as it is shown before a run starts.
import { formatCount, listSome } from "../base/text/clip.js";
import { indentText, makePrintable, quoteForShell, toOneLine } from "../base/text/escape.js";
import type { DataOf } from "../events/schema.js";
import { describeAction } from "../model/actions.js";
import type { Action } from "../model/agent-output.js";
import type { Finding } from "../model/findings.js";
import { type Suggestion, formatSuggestion } from "../model/suggestion.js";
import type { Plan, Task } from "../model/task.js";
import type { TaskState } from "../state/state.js";
import { formatFindingForPerson } from "./cures.js";

export interface WaitView {
  on: DataOf<"task.waiting">["on"];
  /** The event that began the wait. */
  seq: number;
  /** The objections that an approval waives. */
  findings: readonly Finding[];
  /** What would run: the task's command, or else these actions of its agent. Absent once the work is done. */
  command?: string;
  actions?: readonly Action[];
  cost?: string;
  outputs?: string[];
  /** The commit that it would run on. */
  base?: string;
  amendment?: Suggestion;
}

export function buildWaitView({ waiting, attempt, spec, phase }: TaskState): WaitView | undefined {
  if (!waiting || !attempt || phase === "skipped") return undefined;
  const { on, seq, findings } = waiting;
  if (on === "result") return { on, seq, findings };
  if (on === "amendment") return { on, seq, findings, amendment: attempt.suggestion };
  const asked = on === "action" && attempt.asked ? [attempt.asked] : attempt.proposal;
  const outputs = [...(spec.files ?? []), ...(spec.artifacts ?? [])];
  const what = spec.run === undefined ? { actions: asked } : { command: spec.run };
  return { on, seq, findings, ...what, cost: spec.cost, outputs, base: attempt.base };
}

/** Printing drops control characters, so a command that holds any is shown quoted. */
function formatExactly(text: string): string {
  return makePrintable(text) === text ? text : quoteForShell(text);
}

const ASKS = {
  launch: "Needs approval before it runs",
  proposal: "Needs approval of its proposal",
  action: "Needs approval of a call",
  result: "Needs its objections waived; the gate then runs again",
  amendment: "Suggests an amendment to the plan",
};

/** Describes the wait in a few words, for a list. The text is not escaped. */
export function formatWaitLine(view: WaitView): string {
  const detail = view.amendment ? formatSuggestion(view.amendment).join("; ") : view.cost;
  return `${ASKS[view.on].toLowerCase()}${detail ? `: ${detail}` : ""}`;
}

/** Describes what a person is asked to approve. Commands are shown whole, whatever their length. */
export function formatWait(task: TaskState, { withFindings = true } = {}): string {
  const view = buildWaitView(task);
  if (!view) return "";
  const { command, actions, cost, outputs, base, amendment, findings, on } = view;
  const formatField = (label: string, lines: readonly (string | undefined)[] = []): string => {
    const text = lines.filter(Boolean).join("\n");
    return text && `  ${`${label}:`.padEnd(11)}${indentText(text, 13).slice(13)}`;
  };
  const direct = actions?.length === 0 && task.spec.mode === "direct";
  const proposed = actions?.map((action) => formatExactly(describeAction(action)));
  return [
    task.phase === "cleared" ? "Approved" : ASKS[on],
    formatField("Command", [command && formatExactly(command)]),
    direct
      ? formatField("Agent", [`${task.attempt?.agent}, with no proposal`, task.spec.objective ?? task.spec.title])
      : "",
    formatField("Actions", proposed?.length === 0 && !direct ? ["none"] : proposed),
    formatField("Allowed", actions && task.spec.commands?.map(formatExactly)),
    formatField("Cost", [cost ?? (on === "launch" ? "not stated" : undefined)]),
    formatField("Outputs", outputs && [outputs.join(", ") || "not declared"]),
    formatField("Runs on", [base]),
    formatField("Reason", [amendment?.reason]),
    formatField("Changes", amendment && formatSuggestion(amendment).map(formatExactly)),
    formatField("Because", withFindings ? findings.map((one) => formatFindingForPerson(one, task.spec)) : []),
  ]
    .filter(Boolean)
    .join("\n");
}

function formatTask(task: Task): string {
  const facts = [
    task.run === undefined ? `by ${task.agent}` : `runs ${task.run}`,
    task.needs.length > 0 && `after ${listSome(task.needs)}`,
    task.files && `changes ${listSome(task.files)}`,
    `gate ${task.gate}`,
    task.human_gate && `waits for approval${task.cost === undefined ? "" : ` (${task.cost})`}`,
  ];
  return `  ${toOneLine(`${task.id}: ${task.title}`)}\n    ${toOneLine(facts.filter(Boolean).join("; "), 2000)}`;
}

export function formatPlanPreview(plan: Plan): string {
  const tasks = plan.tasks.filter(({ omitted }) => omitted === undefined);
  const list = (heading: string, items: readonly string[] = []): string[] =>
    items.length > 0 ? [`${heading}:`, ...items.map((item) => `  ${toOneLine(item, 2000)}`)] : [];
  const assumptions = [...plan.assumptions, ...plan.assumed];
  return [
    `Plan ${toOneLine(plan.name)}, ${formatCount(tasks.length, "task")}:`,
    ...tasks.map(formatTask),
    ...list("Decisions", plan.decisions),
    ...list("Assumptions", assumptions.length > 0 ? assumptions : ["none"]),
    ...list("Kill criteria", plan.kill_criteria),
  ].join("\n");
}
