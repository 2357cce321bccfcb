import { type Totals, formatCost } from "../state/usage.js";

/** Formats a number briefly, such as "950", "12.3k" or "4.1M". */
export function formatCompact(number: number): string {
  if (number < 1000) return `${Math.round(number)}`;
  return number < 999_950 ? `${(number / 1000).toFixed(1)}k` : `${(number / 1e6).toFixed(1)}M`;
}

export function countTokens({ input_tokens, output_tokens }: Totals): number {
  return input_tokens + output_tokens;
}

/** Formats usage, such as "12.3k tokens, $0.42", with only the parts that were reported. */
export function formatSpending(usage: Totals): string {
  const tokens = countTokens(usage);
  return [tokens > 0 && `${formatCompact(tokens)} tokens`, usage.known_cost_usd > 0 && formatCost(usage)]
    .filter(Boolean)
    .join(", ");
}
