// Keeps the jobs in flight equal to the jobs that are owed. It decides nothing: what it sees becomes an input.
import type { Input, OwnResult } from "../../machines/orchestrator/decide.js";
import { orderFor } from "../../machines/orchestrator/orders.js";
import type { Owed } from "../../machines/orchestrator/owed.js";
import { messageOf } from "../../src/base/errors.js";
import { type Role, SUBJECTS, type WorkerMessage, offerReplySchema } from "../../src/protocol/messages.js";
import type { RunState } from "../../src/state/state.js";
import { type Bus, NoAnswer } from "../bus/bus.js";
import { type Clock, TIMING, pause } from "../system/clock.js";

/** Does a `land` or a `keep` job. */
export type OwnWork = (state: RunState, job: Owed) => Promise<OwnResult>;

export interface DispatcherPorts {
  bus: Bus;
  clock: Clock;
  ownWork: OwnWork;
  state(): RunState;
  /** Resolves once the input's events are in the log. */
  submit(input: Input): Promise<unknown>;
  /** A job is no longer in flight. */
  onFlightEnded(): void;
  onError(error: unknown): void;
}

interface Flight {
  role?: Role;
  /** The one worker that may do it: the first that was heard from. */
  worker?: string;
  /** Only that worker's first take of the job counts, or what a person approved could run twice (I4). */
  take?: number;
  /** An earlier orchestrator ordered it, so only that one can have confirmed a worker for it. */
  inherited?: boolean;
  /** Beats since its worker was heard from; undefined while nobody has taken it. */
  silence?: number;
  stopping?: boolean;
  /** Its last input is on its way to the log. */
  ending?: Promise<void>;
}

export function roleFor({ kind }: Owed): Role | undefined {
  return kind === "land" || kind === "keep" ? undefined : kind === "phase" ? "executor" : "auditor";
}

export class Dispatcher {
  readonly #flights = new Map<number, Flight>();

  constructor(readonly ports: DispatcherPorts) {}

  get idle(): boolean {
    return this.#flights.size === 0;
  }

  /** Counts a job as in flight that an earlier orchestrator ordered: its worker may still be at it. */
  inherit(job: Owed): void {
    this.#flights.set(job.id, { role: roleFor(job), silence: 0, inherited: true });
  }

  /** Stops what is not owed, then starts what is. Nothing starts beside a job that is stopping: it may hold its ports. */
  reconcile(owed: readonly Owed[]): void {
    let stopping = false;
    for (const [id, flight] of this.#flights) {
      if (flight.ending || !flight.role) continue;
      if (!flight.stopping && !owed.some((job) => job.id === id)) this.#stop(id, flight);
      stopping ||= flight.stopping === true;
    }
    for (const job of stopping ? [] : owed) {
      if (job.held || this.#flights.has(job.id)) continue;
      const flight: Flight = { role: roleFor(job) };
      this.#flights.set(job.id, flight);
      (flight.role ? this.#offer(job, flight, flight.role) : this.#doOwn(job)).catch((error) =>
        this.ports.onError(error),
      );
    }
  }

  /** Notes that a worker spoke of a job. Says whether the job is that worker's, and whether it should go on with it. */
  heard(role: Role, { job, worker, take, claim }: WorkerMessage): { own: boolean; wanted: boolean } {
    const flight = this.#flights.get(job);
    // A second worker would number its calls anew, and be answered with the first one's approvals (I5).
    if (flight?.role !== role || (flight.inherited && claim) || (flight.worker ??= worker) !== worker)
      return { own: false, wanted: false };
    if ((flight.take ??= take) !== take) return { own: false, wanted: false };
    flight.silence = 0;
    return { own: true, wanted: !flight.stopping };
  }

  /** Makes no more offers, and leaves the workers as they are. */
  abandon(): void {
    for (const flight of this.#flights.values()) flight.stopping = true;
  }

  /** Call once a beat. */
  countSilence(): void {
    for (const [job, flight] of this.#flights) {
      if (flight.silence === undefined || ++flight.silence < TIMING.silentBeats) continue;
      void this.end(job, { type: "stopped", job, reason: "lost" });
    }
  }

  /** Ends a flight, but only once the log says so: until then the job still looks owed. */
  end(id: number, input?: Input): Promise<void> {
    const flight = this.#flights.get(id);
    if (!flight) return Promise.resolve();
    const forget = (): void => {
      this.#flights.delete(id);
      this.ports.onFlightEnded();
    };
    flight.ending ??= Promise.resolve(input && this.ports.submit(input)).then(forget, forget);
    return flight.ending;
  }

  #stop(job: number, flight: Flight): void {
    flight.stopping = true;
    // Nobody was told to start it. If the request fails, the next heartbeat's receipt says the same.
    if (flight.worker === undefined) void this.end(job);
    else
      this.ports.bus
        .request(SUBJECTS.stop(flight.worker), { run: this.ports.state().run, job }, TIMING.requestMs)
        .catch(() => {});
  }

  async #offer(job: Owed, flight: Flight, role: Role): Promise<void> {
    const { bus, clock } = this.ports;
    while (flight.silence === undefined && !flight.stopping && !flight.ending) {
      try {
        const reply = await bus.request(SUBJECTS.work(role), orderFor(this.ports.state(), job), TIMING.requestMs);
        if (offerReplySchema.safeParse(reply).data?.accepted) flight.silence ??= 0;
      } catch (error) {
        if (!(error instanceof NoAnswer)) throw error;
      }
      if (flight.silence === undefined) await pause(clock, TIMING.retryMs);
    }
  }

  async #doOwn(job: Owed): Promise<void> {
    const { clock, ownWork } = this.ports;
    const started = clock.now();
    const result = await ownWork(this.ports.state(), job).catch((error: unknown): OwnResult => ({
      kind: "trouble",
      message: messageOf(error),
    }));
    await this.end(job.id, { type: "result", job: job.id, worker: "orchestrator", ms: clock.now() - started, result });
  }
}
