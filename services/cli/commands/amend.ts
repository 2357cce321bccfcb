import { formatDifferences, formatLateChanges } from "../../../src/projections/amendments.js";
import { amendRun } from "../../operations/amend.js";
import { printDecision } from "../decision-output.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

export default async function handleAmend(options: CommonOptions, file: string): Promise<void> {
  const { view, before, plan, recorded } = await amendRun({ ...options, plan: file });
  const text = [formatDifferences(before.written, plan, view), formatLateChanges(before, plan, view)]
    .filter(Boolean)
    .join("\n\n");
  if (recorded && !options.json) printDecision(options, recorded, text);
  else printResult(options, view, () => text);
}
