// The panel that a terminal shows under the progress lines while a run goes on.
import { formatDuration } from "../base/text/duration.js";
import { toOneLine } from "../base/text/escape.js";
import { type RunState, type TaskState, getTask, listTasks } from "../state/state.js";
import { formatSpending } from "./amounts.js";
import { countTasksByStatus } from "./task-counts.js";
import { describeWaitReason } from "./wait-reasons.js";

export type Paint = Record<"green" | "red" | "yellow" | "cyan" | "dim" | "bold", (text: string) => string>;

export interface Screen {
  columns: number;
  rows: number;
  paint: Paint;
  now: number;
  /** When a task entered its phase. */
  since: (task: string) => number | undefined;
  /** The latest call that a task's agent has made in its phase. */
  lastCall?: (task: string) => string | undefined;
}

type Row = [color: keyof Paint, name: string, phase: string, time: string, note: string];

const BAR_CELLS = 24;
const WAITS_SHOWN = 4;

function formatHeading(state: RunState, { paint, columns, now }: Screen): string {
  const { total, done, running, waiting, lost } = countTasksByStatus(state);
  const cells = Math.min(BAR_CELLS, Math.floor(columns / 4));
  const countCells = (tasks: number): number => Math.round((tasks / Math.max(1, total)) * cells);
  const [landed, over, begun] = [
    countCells(done),
    countCells(done + lost),
    countCells(done + lost + running + waiting),
  ];
  const bar =
    paint.green("█".repeat(landed)) +
    paint.red("▓".repeat(over - landed)) +
    paint.cyan("▒".repeat(begun - over)) +
    paint.dim("░".repeat(cells - begun));
  const facts = [
    `${done}/${total} done`,
    lost > 0 && `${lost} not landed`,
    formatDuration(Math.max(0, now - Date.parse(state.started.at))),
    formatSpending(state.usage),
  ];
  return `${bar} ${paint.bold(toOneLine(facts.filter(Boolean).join(" · "), Math.max(1, columns - cells - 2)))}`;
}

function buildActiveRow(state: RunState, task: TaskState, { now, since, lastCall }: Screen): Row {
  const time = formatDuration(Math.max(0, now - (since(task.id) ?? now)));
  const note = [
    task.attempts > 1 && `attempt ${task.attempts}`,
    describeWaitReason(state, task) ?? lastCall?.(task.id) ?? task.spec.title,
  ];
  return ["cyan", task.id, task.phase, time, note.filter(Boolean).join(", ")];
}

function buildRows(state: RunState, screen: Screen): { rows: Row[]; hidden: number } {
  const tasks = listTasks(state);
  const working = state.active.map((id) => buildActiveRow(state, getTask(state, id), screen));
  const { job, commands } = state.validation;
  if (job !== null) working.push(["cyan", "run", "validating", "", commands.join("; ")]);
  if (state.criteria.job !== null) working.push(["cyan", "run", "checking", "", "the kill criteria"]);
  const resting = state.resting.map(({ agent, account, until, outage }): Row => {
    const left = formatDuration(Math.max(0, until - screen.now));
    const why =
      outage === undefined ? `is rate limited for ${left} more` : `cannot reach its model; next try in ${left}`;
    return ["yellow", agent, "resting", "", `account ${account} ${why}`];
  });
  const waiting = tasks.filter(({ phase }) => phase === "waiting");
  const pending = tasks.filter(({ phase }) => phase === "pending" || phase === "cleared");
  const waits = [...waiting.slice(0, WAITS_SHOWN), ...pending.slice(0, WAITS_SHOWN)].map((task): Row => [
    task.phase === "waiting" ? "yellow" : "dim",
    task.id,
    task.phase,
    "",
    describeWaitReason(state, task) ?? "",
  ]);
  const rows = [...working, ...resting, ...waits].slice(0, Math.max(0, screen.rows - 4));
  return { rows, hidden: working.length + resting.length + waiting.length + pending.length - rows.length };
}

export function formatLivePanel(state: RunState, screen: Screen): string {
  const { paint, columns } = screen;
  const { rows, hidden } = buildRows(state, screen);
  const names = rows.map(([, name]) => toOneLine(name, Math.min(24, Math.max(4, columns - 31))));
  const width = Math.max(0, ...names.map(({ length }) => length));
  const lines = rows.map(([color, , phase, time, note], index) => {
    const room = columns - width - 26;
    const name = (names[index] ?? "").padEnd(width);
    const rest = room > 5 ? `  ${paint.dim(toOneLine(note, room))}` : "";
    return `  ${name}  ${paint[color](phase.padEnd(11))} ${time.padStart(7)}${rest}`;
  });
  return ["", formatHeading(state, screen), ...lines, ...(hidden > 0 ? [paint.dim(`  and ${hidden} more`)] : [])].join(
    "\n",
  );
}
