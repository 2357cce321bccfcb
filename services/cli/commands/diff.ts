import { comparisonText } from "../../../src/projections/comparison.js";
import { diffRuns } from "../../operations/diff.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

export default async function diff(options: CommonOptions, run: string, other: string): Promise<void> {
  const comparison = await diffRuns({ ...options, run, other });
  printResult(options, comparison, () => comparisonText(comparison, [run, other]));
}
