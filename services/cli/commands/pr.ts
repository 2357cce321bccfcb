import { EXIT } from "../../../src/base/errors.js";
import { formatCommand, suggestStepsForRun } from "../../../src/projections/next-steps.js";
import { formatSummary } from "../../../src/projections/summary.js";
import type { RunState } from "../../../src/state/state.js";
import { openPullRequest } from "../../operations/pr.js";
import type { CommonOptions } from "../define.js";
import { runInterruptibly } from "../interrupts.js";
import { printJson, printResult, say } from "../output.js";
import { openProgress } from "../progress.js";

function formatFailure(state: RunState): string {
  const mend = suggestStepsForRun(state).filter(({ command }) => command.startsWith("countersign "));
  const again = { command: formatCommand(state, "pr"), why: "once that is mended" };
  const anew = {
    command: `countersign pr --run ${state.forked?.from}`,
    why: "or start again from that run, if the target has been mended",
  };
  const cause = `Nothing was pushed: not all the work of the run ${state.forked?.from} has passed on its new base.`;
  return `${cause}\n\n${formatSummary(state, { next: [...mend, again, anew] })}`;
}

export default function handlePr(options: CommonOptions): Promise<number> {
  return runInterruptibly(async (signal) => {
    const progress = openProgress();
    const request = { ...options, signal, onProgress: progress.onEvents };
    const { view, state } = await openPullRequest(request).finally(progress.close);
    const { url, created, draft, base } = view;
    if (url === null) {
      say(formatFailure(state));
      if (options.json) printJson(view);
      return EXIT.gaps;
    }
    say(
      `${created ? "Opened" : "Updated"} the pull request into ${base}${draft ? ", as a draft, because the run is not done" : ""}.`,
    );
    printResult(options, view, () => url);
    return EXIT.ok;
  });
}
