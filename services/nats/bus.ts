import { type Msg, type MsgHdrs, type NatsConnection, headers } from "nats";
import { CannotGoOn, describeError } from "../../src/base/errors.js";
import type { Role } from "../../src/protocol/messages.js";
import { type Bus, NoAnswer } from "../bus/bus.js";
import type { Blobs } from "../log/log.js";

const PREFIX = "countersign";
const BLOB_HEADER = "Countersign-Blob";
const FAILED_HEADER = "Countersign-Failed";
/** Headers count towards the server's limit. */
const HEADER_ROOM = 1024;
/** A large request gets more time, or each repeat of it would run out of time as well. */
const SLOWEST_BYTES_PER_MS = 200;

export type ClusterRole = Role | "orchestrator";

/** Returns the subject prefix for a role's replies. nats.conf lets no worker listen on another role's. */
export const getInboxPrefix = (role: ClusterRole): string => `${PREFIX}.inbox.${role}`;

/** Returns the only role that nats.conf allows to send requests on a subject. */
function findAllowedSender(subject: string): ClusterRole {
  const [topic, role] = subject.split(".");
  return topic !== "work" && (role === "executor" || role === "auditor") ? role : "orchestrator";
}

export interface PackedMessage {
  data: Uint8Array;
  headers?: MsgHdrs;
}

/** Turns text into a message. Text above the server's limit is stored as a blob, which the message names. */
export async function pack(connection: NatsConnection, blobs: Blobs, text: string): Promise<PackedMessage> {
  const data = Buffer.from(text);
  if (data.length + HEADER_ROOM <= (connection.info?.max_payload ?? 2 ** 20)) return { data };
  const named = headers();
  named.set(BLOB_HEADER, await blobs.put(data));
  return { data: new Uint8Array(), headers: named };
}

export async function unpack(blobs: Blobs, { data, headers }: PackedMessage): Promise<string> {
  const name = headers?.get(BLOB_HEADER);
  return (name ? await blobs.get(name) : Buffer.from(data.buffer, data.byteOffset, data.length)).toString();
}

/** The bus of a cluster. */
export class NatsBus implements Bus {
  /** If several handlers of a subject share a `group`, only one of them gets each request. */
  constructor(
    readonly connection: NatsConnection,
    readonly stores: Record<Role, Blobs>,
    readonly group: string,
  ) {}

  #chooseStore(subject: string): Blobs {
    return this.stores[subject.split(".")[1] === "executor" ? "executor" : "auditor"];
  }

  async request(subject: string, message: unknown, timeoutMs: number): Promise<unknown> {
    const blobs = this.#chooseStore(subject);
    try {
      const json = JSON.stringify(message ?? null);
      const { data, headers } = await pack(this.connection, blobs, json);
      const timeout = timeoutMs + Math.floor(json.length / SLOWEST_BYTES_PER_MS);
      const reply = await this.connection.request(`${PREFIX}.${subject}`, data, { headers, timeout });
      const text = await unpack(blobs, reply);
      if (reply.headers?.has(FAILED_HEADER)) throw new Error(text);
      return JSON.parse(text);
    } catch (error) {
      if (this.connection.isClosed()) throw new CannotGoOn("The connection to the NATS server is closed.");
      throw new NoAnswer(`${subject}: ${describeError(error)}`);
    }
  }

  serve(subject: string, handler: (message: unknown) => unknown): () => void {
    const blobs = this.#chooseStore(subject);
    const inbox = `${getInboxPrefix(findAllowedSender(subject))}.`;
    const answer = async (message: Msg): Promise<void> => {
      try {
        const value = await handler(JSON.parse(await unpack(blobs, message)));
        const { data, headers } = await pack(this.connection, blobs, JSON.stringify(value ?? null));
        message.respond(data, { headers });
      } catch (error) {
        const failed = headers();
        failed.set(FAILED_HEADER, "1");
        message.respond(describeError(error).slice(0, 2000), { headers: failed });
      }
    };
    const subscription = this.connection.subscribe(`${PREFIX}.${subject}`, {
      queue: this.group,
      callback(error, message) {
        // A reply is published with this process's rights, so a sender that could name any subject could forge messages
        // with them.
        if (!error && message.reply?.startsWith(inbox)) answer(message).catch(() => {});
      },
    });
    return () => subscription.unsubscribe();
  }
}
