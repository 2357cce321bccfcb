import { setup } from "xstate";
import type { QueuePhase } from "../../src/state/state.js";
import { chartSetup, createChart, onOutcome } from "./chart.js";

const leaving = {
  "report.validated": [onOutcome("approved", "moving"), { target: "stacked" }],
  "attempt.withdrawn": "stacked",
  "review.requested": "stacked",
} as const;

/** The landing queue gives one verdict at a time. No other gate runs while the first task's failure is checked. */
export const landingMachine = setup(chartSetup).createMachine({
  id: "landing",
  initial: "stacked",
  states: {
    /** Every candidate is gated on top of those ahead of it. */
    stacked: { on: { "gate.ordered": [onOutcome("stacked", "stacked"), onOutcome("alone", "alone")], ...leaving } },
    /** The first task's gate failed, and runs once more while no other gate does. */
    alone: { on: { "gate.ordered": onOutcome("alone", "alone"), ...leaving } },
    /** The first task is approved, and the branch is being moved. */
    moving: {
      on: {
        "gate.ordered": onOutcome("stacked", "moving"),
        "attempt.withdrawn": "moving",
        "task.landed": "stacked",
        "task.completed": "stacked",
        "landing.withdrawn": "stacked",
      },
    },
  },
});

export const landingChart = createChart<QueuePhase>(landingMachine);
