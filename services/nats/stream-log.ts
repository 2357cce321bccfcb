// The log of a cluster's run. A batch goes to JetStream first, on condition that nobody else has written there since,
// and then to the file, which stays the record: NATS 2.9 acknowledges before it syncs.
import { randomUUID } from "node:crypto";
import { type JetStreamClient, type NatsConnection, type StoredMsg, headers } from "nats";
import { CannotGoOn } from "../../src/base/errors.js";
import { type Sealed, type Tip, unseal } from "../../src/events/chain.js";
import { formatLogLines } from "../log/file-log.js";
import type { Blobs, Log } from "../log/log.js";
import { type PackedMessage, pack, unpack } from "./bus.js";
import { ensureStream, getJetStreamCode, retryJetStream } from "./jetstream.js";

const STREAM = "COUNTERSIGN_LOG";
const WRITER_HEADER = "Countersign-Writer";
const BATCHES_KEPT_PER_RUN = 1000;
const [NO_MESSAGE, WRONG_LAST_SEQUENCE] = [10037, 10071];

/** Another orchestrator has taken the run (I3). */
export class Fenced extends CannotGoOn {}

export function ensureLogStream(connection: NatsConnection, replicas: number): Promise<void> {
  const limits = { num_replicas: replicas, max_msgs_per_subject: BATCHES_KEPT_PER_RUN };
  return ensureStream(connection, { name: STREAM, subjects: ["countersign.log.*"], ...limits });
}

/** One writer's exclusive access to a run's subject. */
export class StreamWriter {
  readonly #id = randomUUID();
  readonly #jetStream: JetStreamClient;
  readonly #subject: string;
  #sequence = 0;
  #inherited: PackedMessage = { data: new Uint8Array() };

  private constructor(
    readonly connection: NatsConnection,
    readonly blobs: Blobs,
    readonly run: string,
    readonly requireOwnership: () => void,
  ) {
    this.#jetStream = connection.jetstream({ timeout: 2000 });
    this.#subject = `countersign.log.${run}`;
  }

  /**
   * Shuts every earlier writer out. It does so by repeating the last batch, which the file may yet lack.
   * `requireOwnership` is called before each try at writing, and stops the write by throwing.
   */
  static async takeOver(
    connection: NatsConnection,
    blobs: Blobs,
    run: string,
    requireOwnership: () => void,
  ): Promise<StreamWriter> {
    const writer = new StreamWriter(connection, blobs, run, requireOwnership);
    await retryJetStream(`take over the log of ${run}`, async () => {
      const last = await writer.#readLast();
      writer.#sequence = last?.seq ?? 0;
      if (last) writer.#inherited = { data: last.data, headers: last.header };
      await writer.#publish(writer.#inherited);
    });
    return writer;
  }

  /** Returns the events that the last writer got into the stream but not into the file, which ends at `tip`. */
  async readUnwritten(tip: Tip): Promise<Sealed[]> {
    const batch: Sealed[] = [];
    try {
      for (const line of (await unpack(this.blobs, this.#inherited)).split("\n").slice(0, -1)) {
        batch.push({ line, event: unseal(line, batch.at(-1)?.event ?? tip) });
      }
      return batch;
    } catch {
      // The batch does not follow from the tip. Either the file has it already, or the run went on outside the cluster.
      return [];
    }
  }

  /** Returns a log that writes to the stream first, and then to `file`. */
  chainTo(file: Log): Log {
    return {
      append: async (batch) => {
        const parcel = await pack(this.connection, this.blobs, formatLogLines(batch));
        await retryJetStream(`append to the log of ${this.run}`, () => this.#append(parcel));
        await file.append(batch);
      },
    };
  }

  async #append(parcel: PackedMessage): Promise<void> {
    try {
      await this.#publish(parcel);
    } catch (error) {
      if (getJetStreamCode(error) !== WRONG_LAST_SEQUENCE) throw error;
      // An earlier try may have got through, and only its acknowledgement was lost.
      const last = await this.#readLast();
      if (last?.header.get(WRITER_HEADER) !== this.#id)
        throw new Fenced(`Another orchestrator has taken the run ${this.run}.`);
      if (last.seq === this.#sequence) throw error;
      this.#sequence = last.seq;
    }
  }

  // The message has no id, because with one the server would report a stale writer's repeat as a success.
  async #publish(parcel: PackedMessage): Promise<void> {
    this.requireOwnership();
    const own = headers();
    for (const [name, [value = ""]] of parcel.headers ?? []) if (!name.startsWith("Nats-")) own.set(name, value);
    own.set(WRITER_HEADER, this.#id);
    const expect = { lastSubjectSequence: this.#sequence };
    this.#sequence = (await this.#jetStream.publish(this.#subject, parcel.data, { headers: own, expect })).seq;
  }

  async #readLast(): Promise<StoredMsg | undefined> {
    const { streams } = await this.connection.jetstreamManager({ checkAPI: false, timeout: 2000 });
    return streams.getMessage(STREAM, { last_by_subj: this.#subject }).catch((error: unknown) => {
      if (getJetStreamCode(error) === NO_MESSAGE) return undefined;
      throw error;
    });
  }
}
