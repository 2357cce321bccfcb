import { type ReplayStep, describeStep } from "../../src/projections/changes.js";
import { type RunView, buildRunView } from "../../src/projections/status.js";
import type { Transition } from "../../src/state/transition.js";
import { openRecord } from "./records/open.js";
import { type ReplayOptions, replayUntil } from "./records/replay-until.js";

export interface ReplayResult {
  view: RunView & { steps?: ReplayStep[] };
  last: Transition;
  /** These are read from the log only when they are iterated. */
  transitions: Iterable<Transition>;
}

/** Computes a run's state from its events alone. With `step`, the view also lists what each event changed. */
export async function replayRun(options: ReplayOptions & { step?: boolean }): Promise<ReplayResult> {
  const { files, source } = await openRecord(options);
  const { last, transitions } = replayUntil(files.log, options.until);
  const steps = options.step ? Array.from(transitions, describeStep) : undefined;
  return { view: { ...buildRunView(last.after, source), steps }, last, transitions };
}
