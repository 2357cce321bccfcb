import type { RunState } from "./state.js";
import { formatDollars } from "./usage.js";

/** Returns a text such as "$6.00 of $5.00", if the budget is spent. */
export function describeSpentBudget({ settings: { budget }, usage }: RunState): string | undefined {
  if (budget?.usd !== undefined && usage.known_cost_usd >= budget.usd) {
    return `${formatDollars(usage.known_cost_usd)} of ${formatDollars(budget.usd)}`;
  }
  const tokens = usage.input_tokens + usage.output_tokens;
  return budget?.tokens !== undefined && tokens >= budget.tokens ? `${tokens} of ${budget.tokens} tokens` : undefined;
}
