import { setup } from "xstate";
import type { RunPhase } from "../../src/state/state.js";
import { KEEP_STATE, chartSetup, createChart, onOutcome } from "./chart.js";

const steered = { "run.reopened": "running", "run.cancelled": "running" } as const;

/** This machine is the run as a whole. It receives the events that name no task. */
export const runMachine = setup(chartSetup).createMachine({
  id: "run",
  initial: "running",
  // These may happen in any state, and change none.
  on: {
    "config.reloaded": KEEP_STATE,
    "limits.changed": KEEP_STATE,
    "budget.blind": KEEP_STATE,
    "run.resting": KEEP_STATE,
    "account.resting": KEEP_STATE,
    "account.rested": KEEP_STATE,
    "run.forked": KEEP_STATE,
    "commits.adopted": KEEP_STATE,
    "plan.approved": KEEP_STATE,
    "plan.pinned": KEEP_STATE,
    "plan.amended": KEEP_STATE,
    "criteria.started": KEEP_STATE,
    "criteria.finished": KEEP_STATE,
  },
  states: {
    running: {
      on: {
        "run.resumed": "running",
        "repair.added": "running",
        "conversation.stopped": "running",
        "validation.started": "validating",
        "run.waiting": "waiting",
        "run.halted": "halted",
        "run.finished": [onOutcome("done", "done"), onOutcome("gaps", "gaps"), onOutcome("cancelled", "cancelled")],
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
    done: { on: { "run.reopened": "running", "conversation.stopped": "running" } },
    gaps: { on: { "run.reopened": "running", "conversation.stopped": "running" } },
    cancelled: {},
  },
});

export const runChart = createChart<RunPhase>(runMachine);
