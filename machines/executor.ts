// An executor machine runs one phase of one attempt, and ends with its result.
// The chart owns the order of the steps. Each step is a function in services/executor/steps.
import { assign, fromPromise, setup } from "xstate";
import { describeError } from "../src/base/errors.js";
import type { Outcome, PhaseJob, PhaseResult } from "../src/protocol/messages.js";

export type ExecutorStep =
  | "lease"
  | "setUp"
  | "restoreWork"
  | "placeTests"
  | "runAgent"
  | "runCommand"
  | "collectArtifacts"
  | "save"
  | "release";

/** The fields that one step adds to the phase's result. */
export type ExecutorStepResult = Partial<Omit<PhaseResult, "kind" | "account">>;

/** The machine's access to the outside world, bound to one job. */
export interface ExecutorServices {
  runStep(step: ExecutorStep): Promise<ExecutorStepResult>;
  /** Whether the job was stopped, which makes a step end early. */
  isStopped(): boolean;
}

interface Context {
  job: PhaseJob;
  services: ExecutorServices;
  result: Omit<PhaseResult, "kind" | "account">;
}

function toOutcome({ services }: Context, error: unknown): Outcome {
  return services.isStopped() ? { kind: "stopped" } : { kind: "trouble", message: describeError(error) };
}

/** The part of an `invoke` that every step shares. `afterError` is the state that an error leads to. */
function invokeStep(step: ExecutorStep, afterError: "saving" | "releasing") {
  return {
    src: "runStep",
    input: ({ context }: { context: Context }) => ({ services: context.services, step }),
    onError: { target: afterError, actions: "recordError" },
  } as const;
}

export const executorMachine = setup({
  types: { context: {} as Context, input: {} as Omit<Context, "result">, output: {} as PhaseResult },
  actors: {
    runStep: fromPromise<ExecutorStepResult, { services: ExecutorServices; step: ExecutorStep }>(({ input }) =>
      input.services.runStep(input.step),
    ),
  },
  actions: {
    record: assign(({ context, event }) => ({
      result: { ...context.result, ...(event.output as ExecutorStepResult) },
    })),
    recordError: assign(({ context, event }) => ({
      result: { ...context.result, outcome: toOutcome(context, event.error) },
    })),
  },
  guards: {
    isChallenge: ({ context }) => context.job.phase === "challenge",
    isCommand: ({ context }) => context.job.task.run !== undefined,
    // Whatever an agent writes while it proposes or reviews is thrown away.
    isReadOnly: ({ context }) => context.job.phase === "propose" || context.job.phase === "review",
  },
}).createMachine({
  id: "executor",
  context: ({ input }) => ({ ...input, result: { outcome: { kind: "stopped" } } }),
  initial: "leasing",
  // A state whose `always` guard holds is left at once, and its step does not run.
  states: {
    leasing: { invoke: { ...invokeStep("lease", "releasing"), onDone: "settingUp" } },
    settingUp: {
      invoke: {
        ...invokeStep("setUp", "releasing"),
        onDone: [{ guard: "isChallenge", target: "placingTests" }, { target: "restoringWork" }],
      },
    },
    placingTests: { invoke: { ...invokeStep("placeTests", "releasing"), onDone: "runningAgent" } },
    restoringWork: {
      invoke: {
        ...invokeStep("restoreWork", "releasing"),
        onDone: [{ guard: "isCommand", target: "runningCommand" }, { target: "runningAgent" }],
      },
    },
    // From here on the checkout may hold new work, so it is saved even after an error (I8).
    runningAgent: {
      invoke: { ...invokeStep("runAgent", "saving"), onDone: { target: "collectingArtifacts", actions: "record" } },
    },
    runningCommand: {
      invoke: { ...invokeStep("runCommand", "saving"), onDone: { target: "collectingArtifacts", actions: "record" } },
    },
    collectingArtifacts: {
      always: { guard: "isReadOnly", target: "releasing" },
      invoke: { ...invokeStep("collectArtifacts", "saving"), onDone: { target: "saving", actions: "record" } },
    },
    saving: {
      always: { guard: "isReadOnly", target: "releasing" },
      invoke: { ...invokeStep("save", "releasing"), onDone: { target: "releasing", actions: "record" } },
    },
    // The result is complete by now, so an error here does not change it.
    releasing: { invoke: { ...invokeStep("release", "releasing"), onDone: "done", onError: "done" } },
    done: { type: "final" },
  },
  output: ({ context }) => ({ kind: "phase", account: context.job.account, ...context.result }),
});
