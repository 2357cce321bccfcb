import { formatSummary } from "../../../src/projections/summary.js";
import { type ForkOptions, forkRun } from "../../operations/fork.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

export default async function handleFork(options: CommonOptions & ForkOptions): Promise<void> {
  const { view, state } = await forkRun(options);
  printResult(options, view, () => formatSummary(state, { driven: false }));
}
