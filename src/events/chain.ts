// The hash chain. An event's hash is the SHA-256 of its line without the closing `,"hash":"…"` member.
import * as z from "zod";
import { CannotGoOn } from "../base/errors.js";
import { computeSha256 } from "../base/hash.js";
import { type Draft, type Event, type EventType, envelopeSchema, eventData } from "./schema.js";

export const FORMAT_VERSION = 1;
const HASH_MEMBER_LENGTH = ',"hash":""}'.length + 64;

/** The end of a chain. */
export interface Tip {
  seq: number;
  hash: string | null;
}
export const NO_EVENTS: Tip = { seq: 0, hash: null };

export interface Sealed {
  event: Event;
  /** Its line in the log, without the newline. */
  line: string;
}

/**
 * Numbers and hashes one decision's events, so that they follow `tip`. Each event is parsed back, so it is what a
 * replay will see.
 */
export function seal(run: string, tip: Tip, drafts: readonly Draft[], now: number): Sealed[] {
  const at = new Date(now).toISOString();
  let { seq, hash: prev } = tip;
  return drafts.map(({ type, task, attempt, data }, index) => {
    const more = index < drafts.length - 1 || undefined;
    const body = JSON.stringify({ v: FORMAT_VERSION, seq: ++seq, at, run, type, task, attempt, data, more, prev });
    prev = computeSha256(body);
    const line = `${body.slice(0, -1)},"hash":"${prev}"}`;
    return { event: JSON.parse(line) as Event, line };
  });
}

export class DamagedLog extends CannotGoOn {
  constructor(
    readonly seq: number,
    cause: string,
  ) {
    super(`The log is damaged at event ${seq}: ${cause}. It was left as it is; restore it, or start again with --new.`);
  }
}

/**
 * Schemas are compiled from this event on. They are then several times as fast, but compiling takes longer than reading
 * a short log.
 */
const COMPILE_FROM_SEQ = 500;
const compiled = new Map<z.ZodType, z.ZodType>();

function matchesSchema(schema: z.ZodType, value: unknown, seq: number): boolean {
  if (seq >= COMPILE_FROM_SEQ && !compiled.has(schema)) compiled.set(schema, z.compile(schema));
  return z.validate(compiled.get(schema) ?? schema, value);
}

/** Reads the line that follows `tip`, and checks its hash, its position in the chain and its shape. */
export function unseal(line: string, tip: Tip): Event {
  const seq = tip.seq + 1;
  let event: Event;
  try {
    event = JSON.parse(line) as Event;
  } catch {
    throw new DamagedLog(seq, "the line is not JSON");
  }
  if (event?.v > FORMAT_VERSION) throw createNewerReleaseError(`has format version ${event.v}`, seq);
  if (!matchesSchema(envelopeSchema, event, seq)) throw new DamagedLog(seq, "the line is not an event");
  if (event.hash !== computeSha256(`${line.slice(0, -HASH_MEMBER_LENGTH)}}`)) {
    throw new DamagedLog(seq, "its text does not match its hash");
  }
  if (event.seq !== seq) throw new DamagedLog(seq, `event ${event.seq} stands in its place`);
  if (event.prev !== tip.hash) throw new DamagedLog(seq, "it does not follow from the event before it");
  const type: string = event.type;
  if (!Object.hasOwn(eventData, type)) throw createNewerReleaseError(`has the unknown type ${type}`, seq);
  const schema = eventData[type as EventType];
  if (matchesSchema(schema, event.data, seq)) return event;
  throw new DamagedLog(seq, `its data is wrong at ${schema.safeParse(event.data).error?.issues[0]?.path.join(".")}`);
}

function createNewerReleaseError(sign: string, seq: number): CannotGoOn {
  return new CannotGoOn(`Event ${seq} ${sign}: a newer countersign wrote this log. Upgrade to read it.`);
}
