import { formatAdvice } from "../../src/projections/branches.js";
import { suggestStepsForRun } from "../../src/projections/next-steps.js";
import { chooseExitCode } from "../../src/projections/status.js";
import { formatSummary } from "../../src/projections/summary.js";
import { Git } from "../git/git.js";
import { adviseOnRun } from "../operations/records/advice.js";
import type { DriveOptions, DrivenRun } from "../operations/running/drive.js";
import type { CommonOptions } from "./define.js";
import { runInterruptibly } from "./interrupts.js";
import { printResult, say } from "./output.js";
import { openProgress } from "./progress.js";

type Callbacks = Required<Pick<DriveOptions, "signal" | "onProgress">>;

/** Shows a run's progress while `drive` works, prints the run's state, and returns the exit code. */
export function followRun(
  options: CommonOptions,
  drive: (callbacks: Callbacks) => Promise<DrivenRun>,
): Promise<number> {
  return runInterruptibly(async (signal) => {
    const progress = openProgress();
    const { view, state, driven } = await drive({ signal, onProgress: progress.onEvents }).finally(progress.close);
    const advice = formatAdvice(await adviseOnRun(new Git(options.cwd), state, suggestStepsForRun(state, driven)));
    say(options.json ? advice : "");
    printResult(options, view, () => `${formatSummary(state, { driven, next: [] })}\n\n${advice}`);
    return chooseExitCode(state);
  });
}
