import { some } from "../../../src/text/clip.js";
import { oneLine } from "../../../src/text/escape.js";
import { syncPlan } from "../../runs/sync.js";
import type { RunOptions } from "../define.js";
import { openRun } from "../open.js";
import { printResult } from "../output.js";

export default async function sync(options: RunOptions): Promise<void> {
  const { repository, files } = await openRun(options);
  const synced = await syncPlan(repository, files);
  const line = (lead: string, names: readonly string[]): string[] =>
    names.length > 0 ? [`${lead} ${oneLine(some(names, 20), 2000)}`] : [];
  const lines = [
    ...line("Wrote", synced.files),
    ...line("  marked done:", synced.done),
    ...line("  amended:", synced.amended),
  ];
  printResult(
    options,
    () => synced,
    () =>
      synced.files.length > 0
        ? `${lines.join("\n")}\nThe run ${files.id} is pinned to the new text.`
        : `The plan already says all that the run ${files.id} knows.`,
  );
}
