import type { Event } from "../../../src/events/schema.js";
import { NO_USAGE, type Spending, type Totals, addTotals } from "../../../src/state/usage.js";

type Spends = Event<"usage.recorded" | "phase.finished">;

function toSpendingRow(event: Spends): Spending {
  const { phase, agent, model, model_source } = event.data;
  const row = { phase, agent, model, model_source, ...NO_USAGE };
  if (event.type === "phase.finished") return { ...row, ms: event.data.ms };
  const { input_tokens, output_tokens, cost_usd } = event.data;
  return { ...row, input_tokens, output_tokens, cost_usd: cost_usd ?? null, known_cost_usd: cost_usd ?? 0 };
}

/** A task or the run, with an event's tokens, cost or time added. */
export function addUsage<T extends { usage: Totals; spending: readonly Spending[] }>(holder: T, event: Spends): T {
  const row = toSpendingRow(event);
  const { spending } = holder;
  const same = spending.find((one) =>
    (["phase", "agent", "model", "model_source"] as const).every((key) => one[key] === row[key]),
  );
  return {
    ...holder,
    usage: addTotals(holder.usage, row),
    spending: same ? spending.with(spending.indexOf(same), { ...same, ...addTotals(same, row) }) : [...spending, row],
  };
}
