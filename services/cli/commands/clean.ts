import { bytesText } from "../../../src/base/text/bytes.js";
import { columnsText } from "../../../src/base/text/table.js";
import { openRepository } from "../../git/repository.js";
import { type CleanItem, findCandidates } from "../../operations/upkeep/clean.js";
import type { RunOptions } from "../define.js";
import { print, printJson } from "../output.js";

interface Options extends RunOptions {
  olderThan: number;
  force?: boolean;
  dryRun?: boolean;
}

const DAY_MS = 86_400_000;

function listing(items: readonly CleanItem[]): string {
  const rows = items.map(({ kind, name, bytes, keep, note = "" }) => [
    keep === undefined ? "remove" : "keep",
    `${kind} ${name}`,
    bytesText(bytes),
    keep ?? note,
  ]);
  const hint = items.some(({ keep, forcible }) => keep && forcible)
    ? "\nWork that has not landed is removed only with --force, as in: countersign clean --run ID --force"
    : "";
  return `${columnsText(rows, 200)}${hint}`;
}

export default async function clean(options: Options): Promise<void> {
  const { run, olderThan, force = false, dryRun = false, json } = options;
  const repository = await openRepository(process.cwd());
  const found = await findCandidates(repository, { run, force, olderThanMs: olderThan * DAY_MS });
  const going = found.filter(({ keep }) => keep === undefined);
  const bytes = going.reduce((sum, item) => sum + item.bytes, 0);
  if (!json && found.length > 0) print(listing(found));
  for (const item of found) {
    if (going.includes(item) && !dryRun) await item.remove();
    else item.release();
  }
  const view = ({ kind, name, path, bytes, keep, note }: CleanItem): object => ({
    kind,
    name,
    path,
    bytes,
    reason: keep,
    note,
  });
  const kept = found.filter((item) => !going.includes(item));
  if (json) printJson({ dry_run: dryRun, bytes, removed: going.map(view), kept: kept.map(view) });
  else if (going.length === 0) print("There is nothing to remove.");
  else print(dryRun ? `This would free ${bytesText(bytes)}. Nothing was removed.` : `Freed ${bytesText(bytes)}.`);
}
