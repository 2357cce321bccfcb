import { formatBytes } from "../../../src/base/text/bytes.js";
import { formatColumns } from "../../../src/base/text/table.js";
import { type CleanOptions, cleanRepository } from "../../operations/clean.js";
import type { CleanItem } from "../../operations/upkeep/clean-candidates.js";
import type { CommonOptions } from "../define.js";
import { print, printResult } from "../output.js";

function formatItems(items: readonly CleanItem[]): string {
  const rows = items.map(({ kind, name, bytes, keep, note = "" }) => [
    keep === undefined ? "remove" : "keep",
    `${kind} ${name}`,
    formatBytes(bytes),
    keep ?? note,
  ]);
  const hint = items.some(({ keep, forcible }) => keep && forcible)
    ? "\nWork that has not landed is removed only with --force, as in: countersign clean --run ID --force"
    : "";
  return `${formatColumns(rows, 200)}${hint}`;
}

export default async function handleClean(options: CommonOptions & CleanOptions): Promise<void> {
  function onFound(items: readonly CleanItem[]): void {
    if (!options.json && items.length > 0) print(formatItems(items));
  }
  const result = await cleanRepository({ ...options, onFound });
  printResult(options, result, () => {
    if (result.removed.length === 0) return "There is nothing to remove.";
    const size = formatBytes(result.bytes);
    return result.dry_run ? `This would free ${size}. Nothing was removed.` : `Freed ${size}.`;
  });
}
