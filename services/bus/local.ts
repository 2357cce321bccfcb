import { describeError } from "../../src/base/errors.js";
import { type Bus, NoAnswer } from "./bus.js";

type Handler = (message: unknown) => unknown;

/** Messages are serialised here too, so that no role comes to rely on sharing memory with another. */
const serialise = (message: unknown): unknown => JSON.parse(JSON.stringify(message ?? null));

/** The bus of a run that lives in one process. */
export class LocalBus implements Bus {
  readonly #servers = new Map<string, Handler[]>();
  #turn = 0;

  request(subject: string, message: unknown, timeoutMs: number): Promise<unknown> {
    const servers = this.#servers.get(subject) ?? [];
    const handler = servers[this.#turn++ % servers.length];
    if (!handler) return Promise.reject(new NoAnswer(`Nobody serves ${subject}.`));
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new NoAnswer(`No answer on ${subject}.`)), timeoutMs);
      Promise.resolve(serialise(message))
        .then(handler)
        .then(serialise)
        .then(resolve, (error: unknown) => reject(new NoAnswer(`${subject}: ${describeError(error)}`)))
        .finally(() => clearTimeout(timer));
    });
  }

  serve(subject: string, handler: Handler): () => void {
    this.#servers.set(subject, [...(this.#servers.get(subject) ?? []), handler]);
    return () => {
      const others = this.#servers.get(subject)?.filter((other) => other !== handler);
      this.#servers.set(subject, others ?? []);
    };
  }
}
