import { setup } from "xstate";
import type { QueuePhase } from "../../src/state/state.js";
import { chartOf, chartSetup, when } from "./chart.js";

const leaving = {
  "report.validated": [when("approved", "moving"), { target: "stacked" }],
  "attempt.withdrawn": "stacked",
} as const;

/** The landing queue. One verdict at a time, and no other gate while the front one's failure is checked. */
export const landingMachine = setup(chartSetup).createMachine({
  id: "landing",
  initial: "stacked",
  states: {
    /** Every candidate is gated on top of those ahead of it. */
    stacked: { on: { "gate.ordered": [when("stacked", "stacked"), when("alone", "alone")], ...leaving } },
    /** The front one failed, and is gated once more with nothing beside it. */
    alone: { on: { "gate.ordered": when("alone", "alone"), ...leaving } },
    /** The front one is approved, and the branch is being moved. */
    moving: {
      on: {
        "gate.ordered": when("stacked", "moving"),
        "attempt.withdrawn": "moving",
        "task.landed": "stacked",
        "task.completed": "stacked",
      },
    },
  },
});

export const landingChart = chartOf<QueuePhase>(landingMachine);
