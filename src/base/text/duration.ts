const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
/** Node's timers fire at once when given a longer delay than this. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The milliseconds in `500ms`, `90s` or `1h30m`; undefined for anything else. */
export function parseDuration(text: string): number | undefined {
  const compact = text.replace(/\s/g, "").toLowerCase();
  if (!/^(\d+(\.\d+)?(ms|[smhd]))+$/.test(compact)) return undefined;
  let total = 0;
  for (const [, amount, unit = ""] of compact.matchAll(/([\d.]+)(ms|[smhd])/g)) {
    total += Number(amount) * (UNIT_MS[unit] ?? 0);
  }
  return total >= 1 && total <= LONGEST_TIMER_MS ? Math.round(total) : undefined;
}

/** Reads a time that may also be none, such as `0s` or a bare `0`. */
export function parseDurationOrZero(text: string): number | undefined {
  return /^0+(\.0+)?(ms|[smhd])?$/i.test(text.replace(/\s/g, "")) ? 0 : parseDuration(text);
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)}s`;
  const minutes = Math.floor(ms / 60_000);
  return minutes < 60 ? `${minutes}m${Math.floor(ms / 1000) % 60}s` : `${Math.floor(minutes / 60)}h${minutes % 60}m`;
}
