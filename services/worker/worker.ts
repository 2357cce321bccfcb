// The part that executors and auditors share. It takes jobs, sends heartbeats, and repeats unanswered messages.
import * as z from "zod";
import { describeError } from "../../src/base/errors.js";
import type { TranscriptEntry } from "../../src/model/transcript.js";
import {
  type Answer,
  type Call,
  type Job,
  type Receipt,
  type Role,
  SUBJECTS,
  type WorkerResult,
  receiptSchema,
  stopSchema,
} from "../../src/protocol/messages.js";
import { type Bus, NoAnswer } from "../bus/bus.js";
import { maskDeep } from "../secrets/known.js";
import { type Clock, TIMING, pause, repeatEvery } from "../system/clock.js";
import { TranscriptSender } from "./transcript-sender.js";

/** Every tool call passes this schema, so it is compiled. */
const compiledReceipt = z.compile(receiptSchema);

/** A job's connection to its orchestrator. */
export interface Link {
  /** Aborted when the job is no longer wanted. */
  signal: AbortSignal;
  /** Repeats the call until it is answered. Rejects once `signal` or `until` is aborted: no answer is no approval (I5). */
  call(call: Call, until?: AbortSignal): Promise<Answer>;
  /** Adds an entry to the job's transcript, and does not wait. The job's result is sent after its last entry. */
  record(entry: TranscriptEntry): void;
}

export interface WorkerPorts {
  bus: Bus;
  clock: Clock;
  /** The name must be unique on the bus, and usable in a subject. */
  name: string;
  /** Whether it takes this job now. By default it takes every one. */
  takes?: (job: Job) => boolean;
  /** This is called when a job is taken, and when it is no longer held. */
  onJob?: (job: Job, held: boolean) => void;
  /** Has a job's heartbeat sent while this thread is too busy for it, until the returned function is called. */
  keepBeating?: (heartbeat: { subject: string; message: object }) => () => void;
  /** This runs before each job. If it throws, the job ends in trouble. */
  prepare?: (job: Job) => Promise<void>;
}

export interface Worker {
  /** Takes no more jobs, and resolves when those it has are over; with `abort`, it stops them first. */
  close(abort: boolean): Promise<void>;
}

type Perform<J> = (job: J, link: Link) => Promise<WorkerResult>;

export function startWorker<J extends Job>(
  ports: WorkerPorts,
  role: Role,
  schema: z.ZodType<J>,
  perform: Perform<J>,
): Worker {
  const { bus, name: worker, takes = () => true, onJob } = ports;
  const jobs = new Map<string, { control: AbortController; over: Promise<unknown> }>();
  let taken = 0;

  const stopServingOffers = bus.serve(SUBJECTS.work(role), (message) => {
    const job = schema.parse(message);
    const key = `${job.run} ${job.id}`;
    if (!jobs.has(key) && takes(job)) {
      const control = new AbortController();
      const over = runJob({ ...ports, take: ++taken }, role, job, control, perform).finally(() => {
        jobs.delete(key);
        onJob?.(job, false);
      });
      jobs.set(key, { control, over });
      onJob?.(job, true);
    }
    return { accepted: jobs.has(key), worker };
  });
  const stopServingStops = bus.serve(SUBJECTS.stop(worker), (message) => {
    const { run, job } = stopSchema.parse(message);
    jobs.get(`${run} ${job}`)?.control.abort();
  });

  return {
    async close(abort) {
      stopServingOffers();
      if (abort) for (const { control } of jobs.values()) control.abort();
      await Promise.all([...jobs.values()].map(({ over }) => over));
      stopServingStops();
    },
  };
}

async function runJob<J extends Job>(
  ports: WorkerPorts & { take: number },
  role: Role,
  job: J,
  control: AbortController,
  perform: Perform<J>,
): Promise<void> {
  const { bus, clock, name: worker, take } = ports;
  const { signal } = control;

  let confirmed = false;

  async function send(message: object): Promise<Receipt | undefined> {
    const claim = !confirmed || undefined;
    try {
      const reply = await bus.request(
        SUBJECTS.run(job.run, role),
        { ...maskDeep(message), job: job.id, worker, take, claim },
        TIMING.requestMs,
      );
      const receipt = compiledReceipt.safeParse(reply).data;
      if (receipt?.wanted) confirmed = true;
      // A claim that a later orchestrator refuses says nothing once an earlier one has confirmed the job.
      if (receipt?.wanted === false && !(claim && confirmed)) control.abort();
      return receipt;
    } catch (error) {
      if (error instanceof NoAnswer) return undefined;
      throw error;
    }
  }

  /** Sends at least once. It returns undefined if the job is stopped before an answer comes. */
  async function sendUntilAnswered(message: object, until?: AbortSignal): Promise<Receipt | undefined> {
    for (;;) {
      const receipt = await send(message);
      if (receipt || signal.aborted || until?.aborted) return receipt;
      await pause(clock, TIMING.retryMs);
    }
  }

  let unanswered = 0;
  const stopHeartbeat = repeatEvery(clock, TIMING.beatMs, () => {
    if (++unanswered > TIMING.orphanBeats) control.abort();
    send({ type: "heartbeat" }).then(
      (receipt) => receipt && (unanswered = 0),
      () => control.abort(),
    );
  });

  let calls = 0;
  let turn: Promise<unknown> = Promise.resolve();
  const call: Link["call"] = (body, until) => {
    const answered = turn.then(async () => {
      const answer = (await sendUntilAnswered({ type: "call", number: ++calls, call: body }, until))?.answer;
      if (!answer) throw new Error("The call was not answered.");
      return answer;
    });
    turn = answered.catch(() => {});
    return answered;
  };

  const transcript = new TranscriptSender(
    clock,
    async (entries) => (await sendUntilAnswered({ type: "transcript", entries })) !== undefined,
  );

  async function prepareAndPerform(): Promise<WorkerResult> {
    await ports.prepare?.(job);
    return perform(job, { signal, call, record: (entry) => transcript.add(entry) });
  }

  let stopSpareHeartbeat: (() => void) | undefined;
  try {
    // An offer that timed out may have reached two workers. Only the one that the orchestrator confirms may start (I4).
    await sendUntilAnswered({ type: "heartbeat" });
    const message = { type: "heartbeat", job: job.id, worker, take };
    if (confirmed) stopSpareHeartbeat = ports.keepBeating?.({ subject: SUBJECTS.run(job.run, role), message });
    const started = clock.now();
    const result = signal.aborted
      ? { kind: "stopped" }
      : await prepareAndPerform().catch((error: unknown) => ({
          kind: "trouble",
          message: describeError(error),
        }));
    const ms = clock.now() - started;
    await transcript.flush();
    await sendUntilAnswered({ type: "result", result, ms });
  } catch {
    // The bus is gone. The orchestrator will notice the silence.
  } finally {
    stopHeartbeat();
    stopSpareHeartbeat?.();
  }
}
