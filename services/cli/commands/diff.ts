import { formatComparison } from "../../../src/projections/comparison.js";
import { diffRuns } from "../../operations/diff.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

export default async function handleDiff(options: CommonOptions, run: string, other: string): Promise<void> {
  const comparison = await diffRuns({ ...options, run, other });
  printResult(options, comparison, () => formatComparison(comparison, [run, other]));
}
