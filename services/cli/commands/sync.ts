import { listSome } from "../../../src/base/text/clip.js";
import { toOneLine } from "../../../src/base/text/escape.js";
import { syncPlan } from "../../operations/sync.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

function formatLine(label: string, names: readonly string[]): string[] {
  return names.length > 0 ? [`${label} ${toOneLine(listSome(names, 20), 2000)}`] : [];
}

export default async function handleSync(options: CommonOptions): Promise<void> {
  const { view, run } = await syncPlan(options);
  const lines = [
    ...formatLine("Wrote", view.files),
    ...formatLine("  marked done:", view.done),
    ...formatLine("  amended:", view.amended),
  ];
  printResult(options, view, () =>
    view.files.length > 0
      ? `${lines.join("\n")}\nThe run ${run} is pinned to the new text.`
      : `The run ${run} has nothing to add to the plan.`,
  );
}
