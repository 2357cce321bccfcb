// One executor machine runs one phase of one attempt, and ends with its result.
import { assign, fromPromise, setup } from "xstate";
import { messageOf } from "../src/base/errors.js";
import type { Outcome, PhaseJob, PhaseResult } from "../src/protocol/messages.js";

/** The machine's hands, bound to its job. */
export interface ExecutorServices {
  /** Takes a checkout of the attempt's base, runs `setup`, and puts the attempt's work so far into it. */
  prepare(): Promise<void>;
  /** Runs the agent, or the task's `run` command, until the phase is over and no process of it is left. */
  perform(): Promise<Pick<PhaseResult, "outcome" | "transcript" | "model" | "artifacts">>;
  /** Saves what differs in the checkout under a ref, and returns the commit. */
  capture(): Promise<string | null>;
  /** Gives the checkout back, unless it holds work that is not saved (I8). */
  release(): Promise<void>;
  /** Whether the job was given up, which makes the other services end early. */
  givenUp(): boolean;
}

interface Context {
  job: PhaseJob;
  services: ExecutorServices;
  result: Omit<PhaseResult, "kind" | "account">;
}

function toOutcome({ services }: Context, error: unknown): Outcome {
  return services.givenUp() ? { kind: "stopped" } : { kind: "trouble", message: messageOf(error) };
}

const service = <T>(use: (services: ExecutorServices) => Promise<T>) =>
  fromPromise<T, ExecutorServices>(({ input }) => use(input));
const input = ({ context }: { context: Context }): ExecutorServices => context.services;

export const executorMachine = setup({
  types: { context: {} as Context, input: {} as Omit<Context, "result">, output: {} as PhaseResult },
  actors: {
    prepare: service((services) => services.prepare()),
    perform: service((services) => services.perform()),
    capture: service((services) => services.capture()),
    release: service((services) => services.release()),
  },
  actions: {
    recordError: assign(({ context, event }) => ({
      result: { ...context.result, outcome: toOutcome(context, event.error) },
    })),
  },
  guards: { reading: ({ context }) => ["propose", "review"].includes(context.job.phase) },
}).createMachine({
  id: "executor",
  context: ({ input }) => ({ ...input, result: { outcome: { kind: "stopped" } } }),
  initial: "preparing",
  states: {
    preparing: {
      invoke: { src: "prepare", input, onDone: "working", onError: { target: "releasing", actions: "recordError" } },
    },
    working: {
      invoke: {
        src: "perform",
        input,
        onDone: { target: "worked", actions: assign({ result: ({ event }) => event.output }) },
        onError: { target: "worked", actions: "recordError" },
      },
    },
    // What an agent writes while it proposes or reviews is thrown away; all other work is saved, however the phase ended.
    worked: { always: [{ guard: "reading", target: "releasing" }, { target: "capturing" }] },
    capturing: {
      invoke: {
        src: "capture",
        input,
        onDone: {
          target: "releasing",
          actions: assign({ result: ({ context, event }) => ({ ...context.result, work: event.output }) }),
        },
        onError: { target: "releasing", actions: "recordError" },
      },
    },
    releasing: { invoke: { src: "release", input, onDone: "done", onError: "done" } },
    done: { type: "final" },
  },
  output: ({ context }) => ({ kind: "phase", account: context.job.account, ...context.result }),
});
