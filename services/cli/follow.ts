import { stepsForRun, stepsText } from "../../src/projections/next-steps.js";
import { exitCodeOf, runView } from "../../src/projections/status.js";
import { summaryText } from "../../src/projections/summary.js";
import { currentLimits } from "../inputs/limits.js";
import { driveWhereItBelongs } from "../operations/drive.js";
import type { Drive } from "../runs/drive.js";
import type { CommonOptions } from "./define.js";
import { printResult, say } from "./output.js";
import { openProgress } from "./progress.js";
import { traceIfAsked } from "./tracing.js";

/** Drives a run until it comes to rest, prints its state, and returns the exit code. */
export async function follow(
  options: CommonOptions & { maxWait?: string; cluster?: boolean },
  drive: Omit<Drive, "onEvents" | "say">,
): Promise<number> {
  const progress = openProgress();
  const before: Drive["before"] = async (state) => {
    const inputs = (await drive.before?.(state)) ?? [];
    return [...inputs, await currentLimits(state, inputs, { root: drive.repository.root, ...options, ...progress })];
  };
  const state = await driveWhereItBelongs({ ...drive, ...progress, before }, options.cluster).finally(progress.close);
  if (progress.heard() && !drive.signal.aborted) await traceIfAsked(drive.files.log);
  say(options.json ? stepsText(stepsForRun(state)) : "");
  printResult(
    options,
    () => runView(state, drive.files.log),
    () => summaryText(state),
  );
  return exitCodeOf(state);
}
