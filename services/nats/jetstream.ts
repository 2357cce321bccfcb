// Helpers that every use of JetStream needs.
import { setTimeout as sleep } from "node:timers/promises";
import { DiscardPolicy, type NatsConnection, NatsError, type StreamConfig } from "nats";
import { BadInput, CannotGoOn, describeError } from "../../src/base/errors.js";

/** This is longer than a restart of the server, and than an election among three servers. */
const PATIENCE_MS = 60_000;
const PAUSE_MS = 200;
const NO_STREAM = 10059;

export class Unreachable extends CannotGoOn {}

/** Repeats a JetStream operation until it works. Errors of our own kinds are final. */
export async function retryJetStream<T>(what: string, operation: () => Promise<T>): Promise<T> {
  for (let waitedMs = 0; ;) {
    const started = performance.now();
    try {
      return await operation();
    } catch (error) {
      if (error instanceof CannotGoOn || error instanceof BadInput) throw error;
      if (waitedMs >= PATIENCE_MS || (error instanceof NatsError && error.code === "CONNECTION_CLOSED"))
        throw new Unreachable(`Cannot ${what}: ${describeError(error)}. Check the NATS server and its JetStream.`);
    }
    await sleep(PAUSE_MS);
    // Each step counts only up to a limit, so that the time a machine was asleep does not use up the wait.
    waitedMs += Math.min(performance.now() - started, PATIENCE_MS / 6);
  }
}

/** Returns the code of an error that JetStream answered with. */
export function getJetStreamCode(error: unknown): number | undefined {
  return error instanceof NatsError ? error.api_error?.err_code : undefined;
}

/** These settings make a stream a KV bucket or an object store. */
export const BUCKET = { allow_rollup_hdrs: true, discard: DiscardPolicy.New };

/**
 * Creates a stream if it is missing. Buckets are created here too, because the client's own request has a field that
 * servers from 2.12 refuse.
 */
export async function ensureStream(
  connection: NatsConnection,
  config: Partial<StreamConfig> & { name: string },
): Promise<void> {
  const { streams } = await connection.jetstreamManager({ checkAPI: false });
  await streams.info(config.name).catch((error: unknown) => {
    if (getJetStreamCode(error) !== NO_STREAM) throw error;
    return streams.add(config);
  });
}
