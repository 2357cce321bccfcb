import { setup } from "xstate";
import type { TaskPhase } from "../../src/state/state.js";
import { KEEP_STATE, chartSetup, createChart, when } from "./chart.js";

const attemptEnds = {
  "attempt.failed": [when("retry", "pending"), when("failed", "failed"), when("blocked", "blocked")],
  "task.waiting": "waiting",
} as const;

const withdrawn = { "attempt.withdrawn": "pending" } as const;
const reopened = { "task.reopened": "pending" } as const;
const carried = {
  "task.carried": [when("pending", "pending"), when("failed", "failed"), when("blocked", "blocked")],
} as const;

/** Lists the events that may happen in any phase in which an agent works. */
function listAgentEvents<const Phase extends TaskPhase>(phase: Phase) {
  return {
    "action.audited": phase,
    "question.answered": phase,
    "usage.recorded": phase,
    "phase.finished": phase,
    "job.stopped": phase,
    ...attemptEnds,
    ...withdrawn,
  };
}

/** This machine is the life of one task. Each task has its own snapshot. */
export const taskMachine = setup(chartSetup).createMachine({
  id: "task",
  initial: "pending",
  // These may happen in any state, and change none.
  on: {
    "task.authorised": KEEP_STATE,
    "task.told": KEEP_STATE,
    "amendment.suggested": KEEP_STATE,
    "amendment.accepted": KEEP_STATE,
    "work.kept": KEEP_STATE,
  },
  states: {
    pending: {
      on: {
        "task.dispatched": [
          when("propose", "proposing"),
          when("execute", "executing"),
          when("review", "reviewing"),
          when("validate", "validating"),
        ],
        "task.skipped": "skipped",
        ...reopened,
        ...carried,
      },
    },
    proposing: {
      on: {
        ...listAgentEvents("proposing"),
        "proposal.submitted": [when("review", "reviewing"), { target: "auditing" }],
        "report.submitted": when("refuse", "refused"),
      },
    },
    reviewing: {
      on: {
        ...listAgentEvents("reviewing"),
        "review.submitted": [when("audit", "auditing"), when("validate", "validating"), when("again", "reviewing")],
      },
    },
    auditing: {
      on: {
        "proposal.audited": [when("execute", "executing"), when("revise", "proposing"), when("refuse", "refused")],
        "job.stopped": "auditing",
        ...withdrawn,
      },
    },
    executing: {
      on: {
        ...listAgentEvents("executing"),
        "report.submitted": [
          when("validate", "validating"),
          when("review", "reviewing"),
          when("evidence", "proving"),
          when("refuse", "refused"),
        ],
      },
    },
    proving: {
      on: {
        ...listAgentEvents("proving"),
        "report.submitted": [when("validate", "validating"), when("review", "reviewing"), when("refuse", "refused")],
      },
    },
    validating: {
      on: {
        "gate.ordered": "validating",
        "gate.finished": "validating",
        "job.stopped": "validating",
        ...withdrawn,
        "report.validated": [when("approved", "landing"), { target: "refused" }],
      },
    },
    landing: { on: { "task.landed": "done", "task.completed": "done" } },
    refused: { on: { ...attemptEnds, ...withdrawn } },
    waiting: { on: { "task.approved": "cleared", "task.rejected": "failed", ...withdrawn } },
    /** A person has approved, and the task continues as soon as it has a slot. */
    cleared: {
      on: {
        "task.resumed": [
          when("propose", "proposing"),
          when("execute", "executing"),
          when("evidence", "proving"),
          when("validate", "validating"),
        ],
        "approval.lapsed": "waiting",
        "task.rejected": "failed",
        "task.skipped": "skipped",
        ...withdrawn,
      },
    },
    done: { on: reopened },
    failed: { on: reopened },
    blocked: { on: reopened },
    skipped: { on: { ...reopened, ...carried } },
  },
});

export const taskChart = createChart<TaskPhase>(taskMachine);
