// Shares the workers among the runs. An offer waits here until a worker has room, and then goes to it at once.
import { type Job, type Role, SUBJECTS, offerReplySchema } from "../../src/protocol/messages.js";
import { type Bus, NoAnswer } from "../bus/bus.js";
import {
  CLUSTER_SUBJECTS,
  type HeldJob,
  type Member,
  type Presence,
  ROLES,
  needsSlot,
  presenceReplySchema,
  presenceSchema,
  workerRefusalSchema,
} from "../nats/protocol.js";
import { type Clock, TIMING, repeatEvery } from "../system/clock.js";
import { VERSION } from "../system/version.js";

/** A run halts after this long if every worker lacks an agent that it needs, and none has run that agent yet. */
const LACKING_MS = 30_000;

/** A worker as it last announced itself. What the broker learns about it holds until its next announcement. */
interface KnownWorker extends Presence {
  role: Role;
  silence: number;
  /** Maps each need that the worker declined to the program that it lacked. */
  declined: Map<string, string | undefined>;
  unanswered?: boolean;
}

interface Offer {
  role: Role;
  job: Job;
  /** Jobs that need the same things from a worker have the same value here. */
  need: string;
  sent?: boolean;
  expired?: boolean;
  settle(reply: unknown, error?: NoAnswer): void;
}

export interface BrokerPorts {
  bus: Bus;
  clock: Clock;
  /** This is called for each job that a worker says it has. */
  onHeld(worker: string, job: HeldJob): void;
  onUnservable(run: string, reason: string): void;
}

/** The bus that the runs' orchestrators use. It routes their offers to workers, and passes other requests on. */
export class Broker implements Bus {
  readonly #workers = new Map<string, KnownWorker>();
  readonly #offers = new Set<Offer>();
  /** Holds, for each run, when it last got a worker, and whether each need was met or since when it has been unmet. */
  readonly #runs = new Map<string, { turn: number; needs: Map<string, "met" | number> }>();
  #turn = 0;
  readonly #cleanups: (() => void)[];

  constructor(readonly ports: BrokerPorts) {
    const { bus, clock } = ports;
    this.#cleanups = [
      ...ROLES.map((role) =>
        bus.serve(CLUSTER_SUBJECTS.presence(role), (message) => this.#receivePresence(role, message)),
      ),
      repeatEvery(clock, TIMING.beatMs, () => {
        for (const [key, worker] of this.#workers)
          if (++worker.silence > TIMING.silentBeats / 2) this.#workers.delete(key);
      }),
    ];
  }

  close(): void {
    for (const leave of this.#cleanups) leave();
    this.#workers.clear();
  }

  forget(run: string): void {
    this.#runs.delete(run);
  }

  listWorkers(): Member[] {
    return [...this.#workers.values()].map((worker) => ({ ...presenceSchema.parse(worker), role: worker.role }));
  }

  serve(subject: string, handler: (message: unknown) => unknown): () => void {
    return this.ports.bus.serve(subject, handler);
  }

  request(subject: string, message: unknown, timeoutMs: number): Promise<unknown> {
    const role = ROLES.find((one) => subject === SUBJECTS.work(one));
    if (!role) return this.ports.bus.request(subject, message, timeoutMs);
    const job = message as Job;
    return new Promise((resolve, reject) => {
      const cancel = this.ports.clock.after(timeoutMs, () => {
        offer.expired = true;
        if (!offer.sent) offer.settle(undefined, new NoAnswer(`No ${role} is free.`));
      });
      const offer: Offer = {
        role,
        job,
        need: `${job.run} ${job.kind} ${job.kind === "phase" ? job.task.agent : ""}`,
        settle: (reply, error) => {
          cancel();
          this.#offers.delete(offer);
          return error ? reject(error) : resolve(reply);
        },
      };
      this.#offers.add(offer);
      this.#match(role);
    });
  }

  /** A worker of another release gets no job: an older auditor would pass over a check that it does not know. */
  #receivePresence(role: Role, message: unknown): { release: string } {
    if (presenceReplySchema.parse(message).release === VERSION) this.#register(role, presenceSchema.parse(message));
    return { release: VERSION };
  }

  #register(role: Role, presence: Presence): void {
    const key = `${role} ${presence.name}`;
    if (presence.draining && presence.jobs.length === 0) this.#workers.delete(key);
    else this.#workers.set(key, { ...presence, role, silence: 0, declined: new Map() });
    for (const job of presence.jobs) this.ports.onHeld(presence.name, job);
    this.#match(role);
  }

  #getRunRecord(run: string): { turn: number; needs: Map<string, "met" | number> } {
    const record = this.#runs.get(run) ?? { turn: 0, needs: new Map<string, "met" | number>() };
    this.#runs.set(run, record);
    return record;
  }

  /**
   * Gives waiting jobs to workers. The run with the fewest workers goes first, then the one that has waited longest.
   * Within a run, the oldest job goes first.
   */
  #match(role: Role): void {
    const listWorkers = [...this.#workers.values()].filter((worker) => worker.role === role);
    const countFreeSlots = (worker: KnownWorker): number => worker.slots - worker.jobs.filter(needsSlot).length;
    for (;;) {
      const open = listWorkers
        .filter((worker) => !worker.draining && !worker.unanswered)
        .sort((a, b) => countFreeSlots(b) - countFreeSlots(a));
      const withFreeSlot = open.filter((worker) => countFreeSlots(worker) > 0);
      const findWorker = ({ job, need }: Offer): KnownWorker | undefined =>
        (needsSlot(job) ? withFreeSlot : open).find((worker) => !worker.declined.has(need));
      const ready = [...this.#offers].filter((offer) => offer.role === role && !offer.sent && findWorker(offer));
      if (ready.length === 0) return;

      const held = new Map<string, number>();
      for (const { run } of listWorkers.flatMap((worker) => worker.jobs)) held.set(run, (held.get(run) ?? 0) + 1);
      const compareOffers = ({ job: a }: Offer, { job: b }: Offer): number =>
        (held.get(a.run) ?? 0) - (held.get(b.run) ?? 0) ||
        this.#getRunRecord(a.run).turn - this.#getRunRecord(b.run).turn ||
        a.id - b.id;
      const next = ready.reduce((best, offer) => (compareOffers(offer, best) < 0 ? offer : best));
      const worker = findWorker(next);
      if (worker) void this.#send(next, worker);
    }
  }

  async #send(offer: Offer, worker: KnownWorker): Promise<void> {
    const { role, job, need } = offer;
    const record = this.#getRunRecord(job.run);
    const held = { run: job.run, id: job.id, kind: job.kind };
    offer.sent = true;
    worker.jobs.push(held);
    const reply = await this.ports.bus
      .request(CLUSTER_SUBJECTS.offers(role, worker.name), job, TIMING.requestMs)
      .catch(() => undefined);
    if (offerReplySchema.safeParse(reply).data?.accepted) {
      record.turn = ++this.#turn;
      record.needs.set(need, "met");
      return offer.settle(reply);
    }
    offer.sent = false;
    worker.jobs = worker.jobs.filter((other) => other !== held);
    const refusal = workerRefusalSchema.safeParse(reply).data;
    if (refusal) worker.declined.set(need, refusal.lacks);
    else worker.unanswered = true;
    // A worker that did not answer may still have taken the job. Only the run's orchestrator can find that out.
    if (offer.expired || !refusal) offer.settle(undefined, new NoAnswer(`No ${role} took the job.`));
    if (refusal?.lacks !== undefined) this.#noteLack(offer, refusal.lacks);
    this.#match(role);
  }

  #noteLack({ role, job, need }: Offer, program: string): void {
    const { needs } = this.#getRunRecord(job.run);
    const listWorkers = [...this.#workers.values()].filter((worker) => worker.role === role);
    if (listWorkers.some((worker) => worker.declined.get(need) === undefined)) return;
    const now = this.ports.clock.now();
    const since = needs.get(need) ?? now;
    needs.set(need, since);
    if (since === "met" || now - since < LACKING_MS) return;
    this.ports.onUnservable(
      job.run,
      `No ${role} of the cluster has ${program}. Install it on one, or mend the command in the config and use resume --reload.`,
    );
  }
}
