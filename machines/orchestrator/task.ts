import { setup } from "xstate";
import type { TaskPhase } from "../../src/state/state.js";
import { KEEP_STATE, chartSetup, createChart, onOutcome } from "./chart.js";

const attemptEnds = {
  "attempt.failed": [onOutcome("retry", "pending"), onOutcome("failed", "failed"), onOutcome("blocked", "blocked")],
  "task.waiting": "waiting",
} as const;

const withdrawn = { "attempt.withdrawn": "pending" } as const;
const reopened = { "task.reopened": "pending" } as const;
const carried = {
  "task.carried": [onOutcome("pending", "pending"), onOutcome("failed", "failed"), onOutcome("blocked", "blocked")],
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
          onOutcome("propose", "proposing"),
          onOutcome("execute", "executing"),
          onOutcome("review", "reviewing"),
          onOutcome("validate", "validating"),
        ],
        "task.skipped": "skipped",
        ...reopened,
        ...carried,
      },
    },
    proposing: {
      on: {
        ...listAgentEvents("proposing"),
        "proposal.submitted": [onOutcome("review", "reviewing"), { target: "auditing" }],
        "report.submitted": onOutcome("refuse", "refused"),
      },
    },
    reviewing: {
      on: {
        ...listAgentEvents("reviewing"),
        "review.submitted": [
          onOutcome("audit", "auditing"),
          onOutcome("challenge", "challenging"),
          onOutcome("validate", "validating"),
          onOutcome("again", "reviewing"),
        ],
      },
    },
    auditing: {
      on: {
        "proposal.audited": [
          onOutcome("execute", "executing"),
          onOutcome("revise", "proposing"),
          onOutcome("refuse", "refused"),
        ],
        "job.stopped": "auditing",
        ...withdrawn,
      },
    },
    executing: {
      on: {
        ...listAgentEvents("executing"),
        "report.submitted": [
          onOutcome("validate", "validating"),
          onOutcome("review", "reviewing"),
          onOutcome("challenge", "challenging"),
          onOutcome("evidence", "proving"),
          onOutcome("refuse", "refused"),
        ],
      },
    },
    proving: {
      on: {
        ...listAgentEvents("proving"),
        "report.submitted": [
          onOutcome("validate", "validating"),
          onOutcome("review", "reviewing"),
          onOutcome("challenge", "challenging"),
          onOutcome("refuse", "refused"),
        ],
      },
    },
    challenging: { on: { ...listAgentEvents("challenging"), "challenge.submitted": "validating" } },
    validating: {
      on: {
        "gate.ordered": "validating",
        "gate.finished": "validating",
        "job.stopped": "validating",
        "review.requested": "reviewing",
        ...withdrawn,
        "report.validated": [onOutcome("approved", "landing"), { target: "refused" }],
      },
    },
    landing: { on: { "task.landed": "done", "task.completed": "done", "landing.withdrawn": "validating" } },
    refused: { on: { ...attemptEnds, ...withdrawn } },
    waiting: { on: { "task.approved": "cleared", "task.rejected": "failed", ...withdrawn } },
    /** A person has approved, and the task continues as soon as it has a slot. */
    cleared: {
      on: {
        "task.resumed": [
          onOutcome("propose", "proposing"),
          onOutcome("execute", "executing"),
          onOutcome("evidence", "proving"),
          onOutcome("validate", "validating"),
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
