import { quoteForShell } from "../../../src/base/text/escape.js";
import { formatTransition } from "../../../src/projections/changes.js";
import { formatCommand } from "../../../src/projections/next-steps.js";
import type { Step } from "../../../src/projections/step-list.js";
import { formatPolicyReplay } from "../../../src/projections/policy-replay.js";
import { formatSummary } from "../../../src/projections/summary.js";
import type { RunState } from "../../../src/state/state.js";
import type { ReplayOptions } from "../../operations/records/replay-until.js";
import { replayRun } from "../../operations/replay.js";
import type { CommonOptions } from "../define.js";
import { print, printJson, printLines, printResult } from "../output.js";

type Options = CommonOptions & ReplayOptions & { step?: boolean; policy?: string };

/** The usual next steps depend on the branches and on who drives the run, which the events alone do not say. */
function suggestSteps({ log, until }: Options, state: RunState): Step[] {
  if (log !== undefined) return [{ command: `countersign ui --log ${quoteForShell(log)}`, why: "look at it" }];
  if (until === undefined) return [{ command: formatCommand(state, "status"), why: "see what to do next" }];
  return [{ command: `${formatCommand(state, "fork")} --at ${until} --id ID`, why: "try another future from here" }];
}

export default async function handleReplay(options: Options): Promise<void> {
  const { until, step, policy, json } = options;
  if (policy !== undefined) {
    const { replayWithPolicy } = await import("../../operations/replay-policy.js");
    const result = await replayWithPolicy({ ...options, policy });
    return printResult(options, result, () => formatPolicyReplay(result));
  }
  // The text form prints the steps as it reads them, so that a long log needs little memory.
  const { view, last, transitions } = await replayRun({ ...options, step: json && step });
  if (json) return printJson(view);
  await printLines(step ? transitions : until === undefined ? [] : [last], (one) => formatTransition(one));
  print(`${step || until ? "\n" : ""}${formatSummary(last.after, { next: suggestSteps(options, last.after) })}`);
}
