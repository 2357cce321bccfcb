// Keeps a run's log in memory, so that the state after any event can be computed quickly.
import { evolve } from "../../machines/orchestrator/evolve.js";
import { BadInput, CannotGoOn, requireDefined } from "../../src/base/errors.js";
import type { Event } from "../../src/events/schema.js";
import { Timeline } from "../../src/projections/timeline.js";
import type { RunState } from "../../src/state/state.js";
import { createStartCursor, readEvents } from "../log/read.js";
import type { RunFiles } from "../log/store.js";
import { generateTransitions } from "../log/transitions.js";

/** States share most of their parts, so keeping one in this many costs little. */
const CHECKPOINT_EVERY = 128;

export class EventHistory {
  readonly events: Event[] = [];
  readonly timeline = new Timeline();
  /** The reason why the log cannot be read past the last event in `events`. */
  damage?: string;
  readonly #cursor = createStartCursor();
  readonly #checkpoints: RunState[] = [];
  #state?: RunState;

  constructor(readonly files: RunFiles) {}

  /** Reads what was appended since the last time. */
  catchUp(): this {
    try {
      const fresh = this.damage === undefined ? readEvents(this.files.log, this.#cursor) : [];
      for (const transition of generateTransitions(fresh, this.#state)) {
        if (this.events.length % CHECKPOINT_EVERY === 0) this.#checkpoints.push(transition.after);
        this.events.push(transition.event);
        this.timeline.add(transition);
        this.#state = transition.after;
      }
    } catch (error) {
      if (!(error instanceof CannotGoOn) || !this.#state) throw error;
      this.damage = error.message;
    }
    return this;
  }

  /** Returns the state after event `seq`. The default is the last event. */
  getStateAt(seq = this.events.length): RunState {
    if (seq === this.events.length) return requireDefined(this.#state, "the state");
    const checkpoint =
      Number.isInteger(seq) && seq < this.events.length && this.#checkpoints[Math.floor((seq - 1) / CHECKPOINT_EVERY)];
    if (!checkpoint) throw new BadInput(`There is no event ${seq}. Give one from 1 to ${this.events.length}.`);
    return this.events.slice(checkpoint.seq, seq).reduce(evolve, checkpoint);
  }
}
