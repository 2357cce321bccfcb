// Tokens, cost and time by phase, task and model: what `usage` prints.
import { formatNumber } from "../base/text/clip.js";
import { formatDuration } from "../base/text/duration.js";
import { toOneLine } from "../base/text/escape.js";
import { type RunState, listTasks } from "../state/state.js";
import { type Totals, formatCost, formatModel, sumByName } from "../state/usage.js";

type Row = Totals & { name: string };

export interface UsageView {
  run: string;
  total: Totals;
  phases: Row[];
  tasks: Row[];
  models: Row[];
}

export function buildUsageView(state: RunState): UsageView {
  const buildRows = (totals: Map<string, Totals>): Row[] => [...totals].map(([name, one]) => ({ name, ...one }));
  return {
    run: state.run,
    total: state.usage,
    phases: buildRows(sumByName(state.spending, ({ phase }) => phase ?? "not recorded")),
    tasks: listTasks(state).flatMap(({ id, usage, spending }) => (spending.length > 0 ? { name: id, ...usage } : [])),
    models: buildRows(sumByName(state.spending, formatModel)),
  };
}

export function formatUsage({ total, phases, tasks, models }: UsageView): string {
  const formatCells = (row: Row): string[] => [
    `  ${toOneLine(row.name, 60)}`,
    formatNumber(row.input_tokens),
    formatNumber(row.output_tokens),
    formatCost(row),
    formatDuration(row.ms),
  ];
  const groups = { Phase: phases, Task: tasks, Model: models, Run: [{ name: "total", ...total }] };
  const tables = Object.entries(groups).map(([heading, rows]) => [
    [heading, "Tokens in", "Tokens out", "Cost", "Time"],
    ...rows.map(formatCells),
  ]);
  const widths = tables
    .flat()
    .reduce<number[]>((most, row) => row.map((cell, at) => Math.max(most[at] ?? 0, cell.length)), []);
  const formatLine = (row: string[]): string =>
    row.map((cell, at) => (at === 0 ? cell.padEnd(widths[at] ?? 0) : cell.padStart(widths[at] ?? 0))).join("  ");
  return tables.map((table) => table.map(formatLine).join("\n")).join("\n\n");
}
