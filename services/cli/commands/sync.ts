import { some } from "../../../src/base/text/clip.js";
import { oneLine } from "../../../src/base/text/escape.js";
import { syncPlan } from "../../operations/sync.js";
import type { RunOptions } from "../define.js";
import { openRun } from "../open.js";
import { printResult, say } from "../output.js";

const listed = (names: readonly string[]): string => oneLine(some(names, 20), 2000);

export default async function sync(options: RunOptions): Promise<void> {
  const { repository, files } = await openRun(options);
  const synced = await syncPlan(repository, files);
  if (synced.stale.length > 0) {
    say(
      `warning: marked done in the plan, but not done in the run ${files.id}: ${listed(synced.stale)}. A new run would skip that work: remove the mark, then amend.`,
    );
  }
  const line = (lead: string, names: readonly string[]): string[] =>
    names.length > 0 ? [`${lead} ${listed(names)}`] : [];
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
        : `The run ${files.id} has nothing to add to the plan.`,
  );
}
