// The orchestrator's loop decides, appends, evolves, then starts the owed jobs and stops the rest.
// Recovery uses it too.
import { decide } from "../../machines/orchestrator/decide.js";
import { evolve } from "../../machines/orchestrator/evolve.js";
import type { Input } from "../../machines/orchestrator/input.js";
import { findNextAlarm, owed } from "../../machines/orchestrator/owed.js";
import { BadInput } from "../../src/base/errors.js";
import { type Sealed, seal } from "../../src/events/chain.js";
import type { Event } from "../../src/events/schema.js";
import { type RunState, isLive } from "../../src/state/state.js";
import type { Bus } from "../bus/bus.js";
import type { Log } from "../log/log.js";
import { type Clock, TIMING, repeatEvery } from "../system/clock.js";
import type { TranscriptStore } from "../transcripts/store.js";
import { Dispatcher, type OwnWork, findWorkerRole } from "./dispatcher.js";
import { openWorkerInbox } from "./worker-inbox.js";

export interface OrchestratorPorts {
  log: Log;
  bus: Bus;
  clock: Clock;
  ownWork: OwnWork;
  /** Without this, workers' transcripts are dropped. */
  transcripts?: Pick<TranscriptStore, "append">;
  /** This is called with events once they are durable, with the state after the last. */
  onEvents?: (events: readonly Event[], state: RunState) => void;
}

export interface Takeover {
  /** These inputs are handled before any job starts. */
  first: readonly Input[];
  /** Whether the workers of jobs that are already in the log can have outlived the last orchestrator. */
  survivors: boolean;
  /** This is called once the first inputs are in the log, and jobs may start. */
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
  #processing = false;
  #interrupted = false;
  /** This is set once jobs may start. Calling it ends `run`. */
  #finishRun?: () => void;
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
      onJobEnded: () => this.#updateJobs(),
      onError: (error) => this.abandon(error),
    });
  }

  /** The state as far as the log is durable. */
  get state(): RunState {
    return this.#state;
  }

  /** Resolves when the run has finished, waits, has halted, or was interrupted, and no job is running. */
  async run({ first, survivors, onStarted }: Takeover): Promise<RunState> {
    const { bus, clock, transcripts } = this.ports;
    const known = this.#state.seq;
    for (const input of first) await this.submit(input);
    for (const job of owed(this.#state).filter((one) => one.id <= known && findWorkerRole(one) !== undefined)) {
      if (survivors) this.#dispatcher.inherit(job);
      else await this.submit({ type: "stopped", job: job.id, reason: "interrupted" });
    }
    const closeWorkerInbox = openWorkerInbox({
      bus,
      transcripts,
      dispatcher: this.#dispatcher,
      state: () => this.#state,
      submit: (input) => this.submit(input),
    });
    const stopCounting = repeatEvery(clock, TIMING.beatMs, () => this.#dispatcher.countMissedBeats());
    onStarted?.();
    await new Promise<void>((resolve) => {
      this.#finishRun = resolve;
      if (this.#closed) resolve();
      else this.#updateJobs();
    });
    closeWorkerInbox();
    stopCounting();
    this.#cancelAlarm?.();
    if (this.#closed && "error" in this.#closed) throw this.#closed.error;
    return this.#state;
  }

  /** Stops every job, logs what they leave, and starts no more. */
  interrupt(): void {
    this.#interrupted = true;
    this.#updateJobs();
  }

  /** Ends `run` with an error at once, writing nothing more and leaving the workers to the next orchestrator. */
  abandon(error: unknown): void {
    this.#closed ??= { error };
    this.#dispatcher.abandon();
    this.#finishRun?.();
  }

  /** Resolves to the input's events once they are durable. Rejects with BadInput if `decide` refuses the input. */
  submit(input: Input): Promise<Event[]> {
    return new Promise((resolve, reject) => {
      this.#inbox.push({ input, resolve, reject });
      if (!this.#processing) void this.#processInbox();
    });
  }

  async #processInbox(): Promise<void> {
    this.#processing = true;
    while (this.#inbox.length > 0) {
      // All inputs that arrived during the last disk sync are written with one sync.
      const group = this.#inbox.splice(0);
      try {
        if (this.#closed) throw new Error("This orchestrator no longer has the run.");
        await this.#commit(group);
      } catch (error) {
        for (const pending of group) pending.reject(error);
        this.abandon(error);
      }
    }
    this.#processing = false;
    this.#updateJobs();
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
    const listEvents = (batch: readonly Sealed[] = []): Event[] => batch.map(({ event }) => event);
    const all = batches.flat();
    if (all.length > 0) {
      // Append first. The other order could run an action that has no recorded approval (I1).
      await this.ports.log.append(all);
      this.#state = state;
      this.ports.onEvents?.(listEvents(all), state);
    }
    group.forEach((pending, index) => pending.resolve(listEvents(batches[index])));
    this.#updateJobs();
  }

  #updateJobs(): void {
    if (!this.#finishRun || this.#closed) return;
    const { clock } = this.ports;
    this.#dispatcher.reconcile(this.#interrupted ? [] : owed(this.#state));
    const alarm = findNextAlarm(this.#state);
    this.#cancelAlarm?.();
    const tick = (): void => void this.submit({ type: "tick" }).catch(() => {});
    this.#cancelAlarm = alarm === undefined ? undefined : clock.after(Math.max(1, alarm - clock.now()), tick);
    if ((this.#interrupted || !isLive(this.#state)) && this.#dispatcher.idle && !this.#processing) {
      this.#closed = {};
      this.#finishRun();
    }
  }
}
