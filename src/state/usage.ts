// Adds up tokens, cost and time. A cost that nobody reported is unknown, never zero.
import type { DataOf } from "../events/schema.js";

export interface Totals {
  input_tokens: number;
  output_tokens: number;
  /** Null when the cost of any part is unknown. */
  cost_usd: number | null;
  /** The cost of the parts that have one. */
  known_cost_usd: number;
  /** The time that agents and `run` commands took. */
  ms: number;
}

/** What one model of one agent used in one phase. */
export type Spending = Totals & Pick<DataOf<"usage.recorded">, "phase" | "agent" | "model" | "model_source">;

export const NO_USAGE: Totals = { input_tokens: 0, output_tokens: 0, cost_usd: 0, known_cost_usd: 0, ms: 0 };

export function addTotals(one: Totals, other: Totals): Totals {
  // The sum is rounded, so that 0.1 and 0.2 dollars make 0.3.
  const known = Math.round((one.known_cost_usd + other.known_cost_usd) * 1e9) / 1e9;
  return {
    input_tokens: one.input_tokens + other.input_tokens,
    output_tokens: one.output_tokens + other.output_tokens,
    cost_usd: one.cost_usd === null || other.cost_usd === null ? null : known,
    known_cost_usd: known,
    ms: one.ms + other.ms,
  };
}

/** Adds up the rows that share a name, in the order in which the names first occur. */
export function sumByName(rows: readonly Spending[], nameOf: (row: Spending) => string): Map<string, Totals> {
  const totals = new Map<string, Totals>();
  for (const row of rows) totals.set(nameOf(row), addTotals(totals.get(nameOf(row)) ?? NO_USAGE, row));
  return totals;
}

export function formatDollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;
}

/** Returns a text such as "$1.20", "unknown", or "$1.20 + unknown". */
export function formatCost({ cost_usd, known_cost_usd }: Totals): string {
  if (cost_usd !== null) return formatDollars(cost_usd);
  return known_cost_usd > 0 ? `${formatDollars(known_cost_usd)} + unknown` : "unknown";
}

/** Returns the model's name, marked if the program did not confirm it. The text is not escaped. */
export function formatModel({ agent, model, model_source }: Spending): string {
  if (model === undefined) return agent === undefined ? "no model" : `the default of ${agent}`;
  return model_source === "requested" ? `${model} (requested)` : model;
}
