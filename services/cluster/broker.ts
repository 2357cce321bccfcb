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
  refusalSchema,
} from "../nats/protocol.js";
import { type Clock, TIMING, every } from "../system/clock.js";
import { VERSION } from "../system/version.js";

/** How long the workers may all lack an agent that none has run yet, before its run halts. */
const LACKING_MS = 30_000;

/** A worker as it last announced itself. What is learnt of it here holds until it does so again. */
interface Seat extends Presence {
  role: Role;
  silence: number;
  /** The needs that it turned down, with the program that it lacked. */
  declined: Map<string, string | undefined>;
  unanswered?: boolean;
}

interface Offer {
  role: Role;
  job: Job;
  /** Stands for all the jobs that need the same of a worker. */
  need: string;
  sent?: boolean;
  expired?: boolean;
  settle(reply: unknown, error?: NoAnswer): void;
}

export interface BrokerPorts {
  bus: Bus;
  clock: Clock;
  /** Hears of each job that a worker says it has. */
  onHeld(worker: string, job: HeldJob): void;
  onUnservable(run: string, reason: string): void;
}

/** The bus for the runs' orchestrators: it routes their offers, and passes all else on. */
export class Broker implements Bus {
  readonly #seats = new Map<string, Seat>();
  readonly #offers = new Set<Offer>();
  /** By run: when it last got a worker, and for each need either that it was met or since when it cannot be. */
  readonly #runs = new Map<string, { turn: number; needs: Map<string, "met" | number> }>();
  #turn = 0;
  readonly #leaving: (() => void)[];

  constructor(readonly ports: BrokerPorts) {
    const { bus, clock } = ports;
    this.#leaving = [
      ...ROLES.map((role) => bus.serve(CLUSTER_SUBJECTS.presence(role), (message) => this.#hear(role, message))),
      every(clock, TIMING.beatMs, () => {
        for (const [key, seat] of this.#seats) if (++seat.silence > TIMING.silentBeats / 2) this.#seats.delete(key);
      }),
    ];
  }

  close(): void {
    for (const leave of this.#leaving) leave();
    this.#seats.clear();
  }

  forget(run: string): void {
    this.#runs.delete(run);
  }

  workers(): Member[] {
    return [...this.#seats.values()].map((seat) => ({ ...presenceSchema.parse(seat), role: seat.role }));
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
  #hear(role: Role, message: unknown): { release: string } {
    if (presenceReplySchema.parse(message).release === VERSION) this.#seat(role, presenceSchema.parse(message));
    return { release: VERSION };
  }

  #seat(role: Role, presence: Presence): void {
    const key = `${role} ${presence.name}`;
    if (presence.draining && presence.jobs.length === 0) this.#seats.delete(key);
    else this.#seats.set(key, { ...presence, role, silence: 0, declined: new Map() });
    for (const job of presence.jobs) this.ports.onHeld(presence.name, job);
    this.#match(role);
  }

  #record(run: string): { turn: number; needs: Map<string, "met" | number> } {
    const record = this.#runs.get(run) ?? { turn: 0, needs: new Map<string, "met" | number>() };
    this.#runs.set(run, record);
    return record;
  }

  /** The run that holds the fewest workers goes first, then the one that has waited longest; its oldest job first. */
  #match(role: Role): void {
    const seats = [...this.#seats.values()].filter((seat) => seat.role === role);
    const room = (seat: Seat): number => seat.slots - seat.jobs.filter(needsSlot).length;
    for (;;) {
      const open = seats.filter((seat) => !seat.draining && !seat.unanswered).sort((a, b) => room(b) - room(a));
      const roomy = open.filter((seat) => room(seat) > 0);
      const seatFor = ({ job, need }: Offer): Seat | undefined =>
        (needsSlot(job) ? roomy : open).find((seat) => !seat.declined.has(need));
      const ready = [...this.#offers].filter((offer) => offer.role === role && !offer.sent && seatFor(offer));
      if (ready.length === 0) return;

      const held = new Map<string, number>();
      for (const { run } of seats.flatMap((seat) => seat.jobs)) held.set(run, (held.get(run) ?? 0) + 1);
      const order = ({ job: a }: Offer, { job: b }: Offer): number =>
        (held.get(a.run) ?? 0) - (held.get(b.run) ?? 0) ||
        this.#record(a.run).turn - this.#record(b.run).turn ||
        a.id - b.id;
      const next = ready.reduce((best, offer) => (order(offer, best) < 0 ? offer : best));
      const seat = seatFor(next);
      if (seat) void this.#send(next, seat);
    }
  }

  async #send(offer: Offer, seat: Seat): Promise<void> {
    const { role, job, need } = offer;
    const record = this.#record(job.run);
    const held = { run: job.run, id: job.id, kind: job.kind };
    offer.sent = true;
    seat.jobs.push(held);
    const reply = await this.ports.bus
      .request(CLUSTER_SUBJECTS.offers(role, seat.name), job, TIMING.requestMs)
      .catch(() => undefined);
    if (offerReplySchema.safeParse(reply).data?.accepted) {
      record.turn = ++this.#turn;
      record.needs.set(need, "met");
      return offer.settle(reply);
    }
    offer.sent = false;
    seat.jobs = seat.jobs.filter((other) => other !== held);
    const refusal = refusalSchema.safeParse(reply).data;
    if (refusal) seat.declined.set(need, refusal.lacks);
    else seat.unanswered = true;
    // After silence the worker may have taken it all the same, which only the run's orchestrator can know.
    if (offer.expired || !refusal) offer.settle(undefined, new NoAnswer(`No ${role} took the job.`));
    if (refusal?.lacks !== undefined) this.#noteLack(offer, refusal.lacks);
    this.#match(role);
  }

  #noteLack({ role, job, need }: Offer, program: string): void {
    const { needs } = this.#record(job.run);
    const seats = [...this.#seats.values()].filter((seat) => seat.role === role);
    if (seats.some((seat) => seat.declined.get(need) === undefined)) return;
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
