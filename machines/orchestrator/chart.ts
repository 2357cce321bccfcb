// Applies events to a machine. The machines have no context, so a state's name is its whole snapshot.
import { type AnyStateMachine, initialTransition, transition } from "xstate";
import type { Draft, EventType } from "../../src/events/schema.js";

/** A guard may read only the event's type, and the outcome that `decide` wrote into it. */
export interface Signal {
  type: EventType;
  outcome?: string;
}

function toSignal({ type, data }: Draft): Signal {
  return { type, outcome: "next" in data ? data.next : "status" in data ? data.status : undefined };
}

/** The three machines pass this to `setup()`. */
export const chartSetup = {
  types: { events: {} as Signal },
  guards: { outcome: ({ event }: { event: Signal }, wanted: string): boolean => event.outcome === wanted },
  actions: { keepState: (): void => {} },
};

/** A transition that keeps the state. It needs an action that does nothing, or XState's `can` would refuse it. */
export const KEEP_STATE = { actions: "keepState" } as const;

/** Returns a transition that is taken when the event has this outcome. */
export function onOutcome<const Target extends string>(
  outcome: string,
  target: Target,
): { guard: { type: "outcome"; params: string }; target: Target } {
  return { guard: { type: "outcome", params: outcome }, target };
}

export interface Chart<Phase extends string> {
  initial: Phase;
  /** Returns the phase after an event, or undefined if it may not follow. Another machine's event keeps the phase. */
  next(phase: Phase, event: Draft): Phase | undefined;
}

export function createChart<Phase extends string>(machine: AnyStateMachine): Chart<Phase> {
  // transition() is pure and costs more than all the rest of a replay, so each answer is computed once.
  type ByOutcome = Map<string | undefined, Phase | undefined>;
  const answers = new Map<string, Partial<Record<Phase, ByOutcome>>>(machine.events.map((type: string) => [type, {}]));
  const readPhase = ([snapshot]: [unknown, unknown]): Phase => (snapshot as { value: Phase }).value;
  return {
    initial: readPhase(initialTransition(machine)),
    next(phase, event) {
      const byPhase = answers.get(event.type);
      if (!byPhase) return phase;
      const byOutcome: ByOutcome = (byPhase[phase] ??= new Map() as ByOutcome);
      const signal = toSignal(event);
      if (!byOutcome.has(signal.outcome)) {
        const snapshot = machine.resolveState({ value: phase, context: {} });
        byOutcome.set(
          signal.outcome,
          snapshot.can(signal) ? readPhase(transition(machine, snapshot, signal)) : undefined,
        );
      }
      return byOutcome.get(signal.outcome);
    },
  };
}
