import { setup } from "xstate";
import type { RunPhase } from "../../src/state/state.js";
import { chartOf, chartSetup, when } from "./chart.js";

const steered = { "run.reopened": "running", "run.cancelled": "running" } as const;

/** The run as a whole. It hears the events that name no task. */
export const runMachine = setup(chartSetup).createMachine({
  id: "run",
  initial: "running",
  states: {
    running: {
      on: {
        "run.resumed": "running",
        "repair.added": "running",
        "validation.started": "validating",
        "run.waiting": "waiting",
        "run.halted": "halted",
        "run.finished": [when("done", "done"), when("gaps", "gaps"), when("cancelled", "cancelled")],
        "job.stopped": "running",
        ...steered,
      },
    },
    validating: {
      on: {
        "validation.finished": "running",
        "job.stopped": "running",
        "run.resumed": "running",
        "run.halted": "halted",
        ...steered,
      },
    },
    halted: { on: { "run.resumed": "running", ...steered, "run.reopened": "halted" } },
    waiting: { on: { "run.resumed": "running", ...steered } },
    done: { on: { "run.reopened": "running" } },
    gaps: { on: { "run.reopened": "running" } },
    cancelled: {},
  },
});

export const runChart = chartOf<RunPhase>(runMachine);
