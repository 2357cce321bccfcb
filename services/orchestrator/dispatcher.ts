// Starts and stops jobs so that exactly the owed ones are running. It decides nothing: what it sees becomes an input.
import type { Input, OwnResult } from "../../machines/orchestrator/input.js";
import { buildOrder } from "../../machines/orchestrator/orders.js";
import { type Owed, getAgentPhase } from "../../machines/orchestrator/owed.js";
import { describeError } from "../../src/base/errors.js";
import type { TranscriptLabel } from "../../src/model/transcript.js";
import { type Role, SUBJECTS, type WorkerMessage, offerReplySchema } from "../../src/protocol/messages.js";
import { type RunState, getTask } from "../../src/state/state.js";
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
  /** This is called when a job is no longer running. */
  onJobEnded(): void;
  onError(error: unknown): void;
}

interface RunningJob {
  role?: Role;
  /** This names a phase's transcript. It is kept here because a job that is being stopped is no longer in the state. */
  label?: TranscriptLabel;
  /** Only this worker may do the job. It is the first that sent a message about it. */
  worker?: string;
  /** A worker numbers the jobs that it takes. Only its first take of this job counts, or what a person approved could run twice (I4). */
  take?: number;
  /** An earlier orchestrator ordered it, so only that one can have confirmed a worker for it. */
  inherited?: boolean;
  /** The heartbeats missed since its worker's last message. It is undefined while nobody has taken the job. */
  missedBeats?: number;
  stopping?: boolean;
  /** This is set while the job's last input is being written to the log. */
  ending?: Promise<void>;
}

export function findWorkerRole({ kind }: Owed): Role | undefined {
  return kind === "land" || kind === "keep" ? undefined : kind === "phase" ? "executor" : "auditor";
}

export class Dispatcher {
  readonly #running = new Map<number, RunningJob>();

  constructor(readonly ports: DispatcherPorts) {}

  get idle(): boolean {
    return this.#running.size === 0;
  }

  /** Tracks a job that an earlier orchestrator ordered, because its worker may still be running it. */
  inherit(job: Owed): void {
    this.#running.set(job.id, { ...this.#describe(job), missedBeats: 0, inherited: true });
  }

  /** Stops what is not owed, then starts what is. Nothing starts beside a job that is stopping: it may hold its ports. */
  reconcile(owed: readonly Owed[]): void {
    let stopping = false;
    for (const [id, tracked] of this.#running) {
      if (tracked.ending || !tracked.role) continue;
      if (!tracked.stopping && !owed.some((job) => job.id === id)) this.#stop(id, tracked);
      stopping ||= tracked.stopping === true;
    }
    for (const job of stopping ? [] : owed) {
      if (job.held || this.#running.has(job.id)) continue;
      const tracked: RunningJob = this.#describe(job);
      this.#running.set(job.id, tracked);
      (tracked.role ? this.#offer(job, tracked, tracked.role) : this.#doOwn(job)).catch((error) =>
        this.ports.onError(error),
      );
    }
  }

  /** Records a worker's message about a job. Returns whether the job is that worker's, and whether it should go on with it. */
  recordMessage(role: Role, { job, worker, take, claim }: WorkerMessage): { own: boolean; wanted: boolean } {
    const tracked = this.#running.get(job);
    // A second worker would number its calls anew, and be answered with the first one's approvals (I5).
    if (tracked?.role !== role || (tracked.inherited && claim) || (tracked.worker ??= worker) !== worker)
      return { own: false, wanted: false };
    if ((tracked.take ??= take) !== take) return { own: false, wanted: false };
    tracked.missedBeats = 0;
    return { own: true, wanted: !tracked.stopping };
  }

  findTranscriptLabel(job: number): TranscriptLabel | undefined {
    return this.#running.get(job)?.label;
  }

  /** Makes no more offers, and leaves the workers as they are. */
  abandon(): void {
    for (const tracked of this.#running.values()) tracked.stopping = true;
  }

  /** Counts a missed heartbeat for each job, and ends the lost ones. Call it once in each heartbeat interval. */
  countMissedBeats(): void {
    for (const [job, tracked] of this.#running) {
      if (tracked.missedBeats === undefined || ++tracked.missedBeats < TIMING.silentBeats) continue;
      void this.end(job, { type: "stopped", job, reason: "lost" });
    }
  }

  /** Forgets a job, but only once its end is in the log, because until then it still looks owed. */
  end(id: number, input?: Input): Promise<void> {
    const tracked = this.#running.get(id);
    if (!tracked) return Promise.resolve();
    const forget = (): void => {
      this.#running.delete(id);
      this.ports.onJobEnded();
    };
    tracked.ending ??= Promise.resolve(input && this.ports.submit(input)).then(forget, forget);
    return tracked.ending;
  }

  #describe(job: Owed): RunningJob {
    const task = job.kind === "phase" && job.task !== undefined ? getTask(this.ports.state(), job.task) : undefined;
    const phase = task && getAgentPhase(task);
    return { role: findWorkerRole(job), label: phase && { task: task.id, attempt: task.attempts, phase, job: job.id } };
  }

  #stop(job: number, tracked: RunningJob): void {
    tracked.stopping = true;
    // Nobody was told to start it. If the request fails, the next heartbeat's receipt says the same.
    if (tracked.worker === undefined) void this.end(job);
    else
      this.ports.bus
        .request(SUBJECTS.stop(tracked.worker), { run: this.ports.state().run, job }, TIMING.requestMs)
        .catch(() => {});
  }

  async #offer(job: Owed, tracked: RunningJob, role: Role): Promise<void> {
    const { bus, clock } = this.ports;
    while (tracked.missedBeats === undefined && !tracked.stopping && !tracked.ending) {
      try {
        const reply = await bus.request(SUBJECTS.work(role), buildOrder(this.ports.state(), job), TIMING.requestMs);
        if (offerReplySchema.safeParse(reply).data?.accepted) tracked.missedBeats ??= 0;
      } catch (error) {
        if (!(error instanceof NoAnswer)) throw error;
      }
      if (tracked.missedBeats === undefined) await pause(clock, TIMING.retryMs);
    }
  }

  async #doOwn(job: Owed): Promise<void> {
    const { clock, ownWork } = this.ports;
    const started = clock.now();
    const result = await ownWork(this.ports.state(), job).catch((error: unknown): OwnResult => ({
      kind: "trouble",
      message: describeError(error),
    }));
    await this.end(job.id, { type: "result", job: job.id, worker: "orchestrator", ms: clock.now() - started, result });
  }
}
