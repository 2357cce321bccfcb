// The loop: decide, append, evolve, then start what is owed and stop the rest. Recovery is the same loop.
import { type Input, decide } from "../../machines/orchestrator/decide.js";
import { evolve } from "../../machines/orchestrator/evolve.js";
import { nextAlarm, owed } from "../../machines/orchestrator/owed.js";
import { BadInput } from "../../src/base/errors.js";
import { type Sealed, seal } from "../../src/events/chain.js";
import type { Event } from "../../src/events/schema.js";
import { type RunState, isLive } from "../../src/state/state.js";
import type { Bus } from "../bus/bus.js";
import type { Log } from "../log/log.js";
import { type Clock, TIMING, every } from "../system/clock.js";
import { Dispatcher, type OwnWork, roleFor } from "./dispatcher.js";
import { openWorkerInbox } from "./worker-inbox.js";

export interface OrchestratorPorts {
  log: Log;
  bus: Bus;
  clock: Clock;
  ownWork: OwnWork;
  /** Hears of events once they are durable, with the state after the last. */
  onEvents?: (events: readonly Event[], state: RunState) => void;
}

export interface Takeover {
  /** Inputs to take before any job starts. */
  first: readonly Input[];
  /** Whether the workers of jobs that are already in the log can have outlived the last orchestrator. */
  survivors: boolean;
  /** Called once the first inputs are in the log, and jobs may start. */
  onStarted?: () => void;
}

interface Pending {
  input: Input;
  resolve(events: Event[]): void;
  reject(error: unknown): void;
}

/** Drives one run. Its caller must be the log's only writer (I3). */
export class Orchestrator {
  #state: RunState;
  #inbox: Pending[] = [];
  #pumping = false;
  #draining = false;
  /** Set once jobs may start; it ends `run`. */
  #onRest?: () => void;
  #closed?: { error?: unknown };
  #cancelAlarm?: () => void;
  readonly #dispatcher: Dispatcher;

  constructor(
    state: RunState,
    readonly ports: OrchestratorPorts,
  ) {
    this.#state = state;
    this.#dispatcher = new Dispatcher({
      ...ports,
      state: () => this.#state,
      submit: (input) => this.submit(input),
      onFlightEnded: () => this.#act(),
      onError: (error) => this.abandon(error),
    });
  }

  /** The state as far as the log is durable. */
  get state(): RunState {
    return this.#state;
  }

  /** Resolves when the run has finished, waits, has halted, or was interrupted, and no job is in flight. */
  async run({ first, survivors, onStarted }: Takeover): Promise<RunState> {
    const { bus, clock } = this.ports;
    const known = this.#state.seq;
    for (const input of first) await this.submit(input);
    for (const job of owed(this.#state).filter((one) => one.id <= known && roleFor(one) !== undefined)) {
      if (survivors) this.#dispatcher.inherit(job);
      else await this.submit({ type: "stopped", job: job.id, reason: "interrupted" });
    }
    const hangUp = openWorkerInbox({
      bus,
      dispatcher: this.#dispatcher,
      state: () => this.#state,
      submit: (input) => this.submit(input),
    });
    const stopCounting = every(clock, TIMING.beatMs, () => this.#dispatcher.countSilence());
    onStarted?.();
    await new Promise<void>((resolve) => {
      this.#onRest = resolve;
      if (this.#closed) resolve();
      else this.#act();
    });
    hangUp();
    stopCounting();
    this.#cancelAlarm?.();
    if (this.#closed && "error" in this.#closed) throw this.#closed.error;
    return this.#state;
  }

  /** Stops every job, logs what they leave, and starts no more. */
  interrupt(): void {
    this.#draining = true;
    this.#act();
  }

  /** Ends `run` with an error at once, writing nothing more and leaving the workers to the next orchestrator. */
  abandon(error: unknown): void {
    this.#closed ??= { error };
    this.#dispatcher.abandon();
    this.#onRest?.();
  }

  /** Resolves to the input's events once they are durable. Rejects with BadInput if `decide` refuses the input. */
  submit(input: Input): Promise<Event[]> {
    return new Promise((resolve, reject) => {
      this.#inbox.push({ input, resolve, reject });
      if (!this.#pumping) void this.#pump();
    });
  }

  async #pump(): Promise<void> {
    this.#pumping = true;
    while (this.#inbox.length > 0) {
      // All that arrived during the last sync shares the next.
      const group = this.#inbox.splice(0);
      try {
        if (this.#closed) throw new Error("This orchestrator no longer has the run.");
        await this.#commit(group);
      } catch (error) {
        for (const pending of group) pending.reject(error);
        this.abandon(error);
      }
    }
    this.#pumping = false;
    this.#act();
  }

  async #commit(group: readonly Pending[]): Promise<void> {
    let state = this.#state;
    const batches = group.map((pending): Sealed[] => {
      const now = this.ports.clock.now();
      try {
        const batch = seal(state.run, state, decide(state, pending.input, now), now);
        for (const { event } of batch) state = evolve(state, event);
        return batch;
      } catch (error) {
        if (!(error instanceof BadInput)) throw error;
        pending.reject(error);
        return [];
      }
    });
    const eventsOf = (batch: readonly Sealed[] = []): Event[] => batch.map(({ event }) => event);
    const all = batches.flat();
    if (all.length > 0) {
      // Append first. The other order could run an action that has no recorded approval (I1).
      await this.ports.log.append(all);
      this.#state = state;
      this.ports.onEvents?.(eventsOf(all), state);
    }
    group.forEach((pending, index) => pending.resolve(eventsOf(batches[index])));
    this.#act();
  }

  #act(): void {
    if (!this.#onRest || this.#closed) return;
    const { clock } = this.ports;
    this.#dispatcher.reconcile(this.#draining ? [] : owed(this.#state));
    const alarm = nextAlarm(this.#state);
    this.#cancelAlarm?.();
    const tick = (): void => void this.submit({ type: "tick" }).catch(() => {});
    this.#cancelAlarm = alarm === undefined ? undefined : clock.after(Math.max(1, alarm - clock.now()), tick);
    if ((this.#draining || !isLive(this.#state)) && this.#dispatcher.idle && !this.#pumping) {
      this.#closed = {};
      this.#onRest();
    }
  }
}
