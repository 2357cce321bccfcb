/** Shortens text to about `limit` characters by cutting out its middle, and says how much was cut. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const head = Math.floor(limit / 4);
  return `${text.slice(0, head)}\n[… ${text.length - limit} characters cut …]\n${text.slice(head - limit)}`;
}

/** Lists the first items and counts the rest, such as "a, b, c and 4 more". */
export function listSome(items: readonly string[], limit = 8): string {
  const shown = items.slice(0, limit).join(", ");
  return items.length > limit ? `${shown} and ${items.length - limit} more` : shown;
}

/**
 * Formats a number as 1,234,567. It avoids `toLocaleString`, whose first call would add a tenth to the time of
 * `status`.
 */
export function formatNumber(number: number): string {
  return String(Math.round(number)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function formatCount(number: number, noun: string): string {
  return `${formatNumber(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function shortenHash(hash: string): string {
  return hash.slice(0, 7);
}
