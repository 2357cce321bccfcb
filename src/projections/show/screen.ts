// Fits sections of text on one screen.
import { formatCount } from "../../base/text/clip.js";
import { makePrintable } from "../../base/text/escape.js";

export interface ScreenSize {
  rows: number;
  columns: number;
}

export interface TextSection {
  heading: string;
  lines: readonly string[];
  /** How many lines it gets for each line that another section gets. The default is 1. */
  weight?: number;
  /** Picks the lines that matter most, and says what it left out. The default is the first lines. */
  shorten?: (rows: number) => readonly string[];
}

/** A section is shown with at least so many lines. One that has more weight than others is shown on any screen. */
const LEAST_ROWS = { usual: 3, weighty: 6 };

export function splitLines(text = ""): string[] {
  return /\S/.test(text) ? makePrintable(text).trimEnd().split("\n") : [];
}

export function countRows(lines: readonly string[], { columns }: ScreenSize): number {
  return lines.reduce((sum, { length }) => sum + Math.max(1, Math.ceil(length / columns)), 0);
}

export function keepFirst(lines: readonly string[], rows: number): string[] {
  if (lines.length <= rows) return [...lines];
  return [...lines.slice(0, rows - 1), `[… ${formatCount(lines.length - rows + 1, "more line")} …]`];
}

/** Admits the sections in order while there is room, then deals the other rows out in turns. */
function shareRows(sections: readonly TextSection[], rows: number): number[] {
  const shares = sections.map(({ lines, weight = 1 }) => (weight > 1 ? Math.min(lines.length, LEAST_ROWS.weighty) : 0));
  let left = shares.reduce((rest, share) => rest - (share && share + 1), rows);
  for (const [index, { lines }] of sections.entries()) {
    const least = Math.min(lines.length, LEAST_ROWS.usual);
    if (shares[index] !== 0 || least + 1 > left) continue;
    shares[index] = least;
    left -= least + 1;
  }
  for (let before = Infinity; left > 0 && left < before;) {
    before = left;
    for (const [index, { lines, weight = 1 }] of sections.entries()) {
      const share = shares[index] ?? 0;
      const more = share === 0 ? 0 : Math.min(weight, lines.length - share, left);
      shares[index] = share + more;
      left -= more;
    }
  }
  return shares;
}

/** Formats the sections that have lines. Without `screen`, nothing is shortened. */
export function formatSections(all: readonly TextSection[], screen?: ScreenSize): string[] {
  const sections = all.filter(({ lines }) => lines.length > 0);
  const shares = screen && shareRows(sections, screen.rows);
  const cut = (line: string): string =>
    screen && line.length > screen.columns ? `${line.slice(0, screen.columns - 1)}…` : line;
  return sections.flatMap(({ heading, lines, shorten }, index) => {
    const rows = shares?.[index] ?? Infinity;
    if (rows === 0) return [];
    const shown = lines.length <= rows ? lines : (shorten?.(rows) ?? keepFirst(lines, rows));
    return [`  ${heading}:`, ...shown.map((line) => line && `    ${line}`)].map(cut);
  });
}
