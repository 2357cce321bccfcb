import { toOneLine } from "./escape.js";

/** Rows as aligned columns for a terminal. `limit` bounds each cell. */
export function formatColumns(rows: readonly (readonly string[])[], limit = 60): string {
  const cells = rows.map((row) => row.map((cell) => toOneLine(cell, limit)));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  return cells
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
