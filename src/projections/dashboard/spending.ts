// What a run used, by model, by phase and by task.
import { formatCount } from "../../base/text/clip.js";
import { type RunState, type TaskState, listTasks } from "../../state/state.js";
import { NO_USAGE, type Spending, type Totals, addTotals, formatModel, sumByName } from "../../state/usage.js";
import type { Span } from "../spans.js";

export type SpentRow = Totals & { name: string };

const DEAREST_TASKS = 8;
const AGENT_PHASES: Record<string, Spending["phase"]> = {
  proposing: "propose",
  executing: "execute",
  proving: "evidence",
  reviewing: "review",
  challenging: "challenge",
};

export function groupCutOffSpans(spans: readonly Span[], seq: number): Map<string | undefined, Span[]> {
  const byTask = new Map<string | undefined, Span[]>();
  for (const span of spans) {
    if (!span.cutOff || (span.to ?? Infinity) > seq) continue;
    byTask.set(span.task, [...(byTask.get(span.task) ?? []), span]);
  }
  return byTask;
}

function listCutOffTime({ spending, attempt }: TaskState, cutOff: readonly Span[] = []): Spending[] {
  const { agent = attempt?.agent, model, model_source } = spending.at(-1) ?? {};
  return cutOff.map(({ phase, start, end = start }) => ({
    ...{ ...NO_USAGE, phase: AGENT_PHASES[phase], agent, model, model_source },
    ms: end - start,
  }));
}

export function sumTaskUsage(task: TaskState, cutOff?: readonly Span[]): Totals {
  return listCutOffTime(task, cutOff).reduce(addTotals, task.usage);
}

function buildSpentRows(totals: Iterable<[string, Totals]>): SpentRow[] {
  return Array.from(totals, ([name, one]) => ({ name, ...one })).sort(
    (a, b) => b.known_cost_usd - a.known_cost_usd || b.output_tokens - a.output_tokens || b.ms - a.ms,
  );
}

function joinCheapest(rows: SpentRow[]): SpentRow[] {
  const rest = rows.slice(DEAREST_TASKS);
  if (rest.length < 2) return rows;
  const name = formatCount(rest.length, "other task");
  return [...rows.slice(0, DEAREST_TASKS), { name, ...rest.reduce(addTotals, NO_USAGE) }];
}

export type SpentTables = Record<"model" | "phase" | "task", SpentRow[]>;

export function buildSpentTables(state: RunState, spans: readonly Span[]): SpentTables {
  const cutOff = groupCutOffSpans(spans, state.seq);
  const tasks = listTasks(state).filter(({ id, spending }) => spending.length > 0 || cutOff.has(id));
  const spending = [...state.spending, ...tasks.flatMap((task) => listCutOffTime(task, cutOff.get(task.id)))];
  return {
    model: buildSpentRows(sumByName(spending, formatModel)),
    phase: buildSpentRows(sumByName(spending, ({ phase }) => phase ?? "not recorded")),
    task: joinCheapest(buildSpentRows(tasks.map((task) => [task.id, sumTaskUsage(task, cutOff.get(task.id))]))),
  };
}
