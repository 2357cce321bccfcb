/** Nobody served the subject, or nobody answered in time. The request may still have been acted on. */
export class NoAnswer extends Error {}

/** Request and reply by subject. Messages are JSON; whoever receives one checks it against its schema. */
export interface Bus {
  /** Asks any one server of the subject. Rejects with NoAnswer, also when the handler throws. */
  request(subject: string, message: unknown, timeoutMs: number): Promise<unknown>;
  /** Starts to serve a subject, beside any other servers of it. Returns a function that stops serving. */
  serve(subject: string, handler: (message: unknown) => unknown): () => void;
}
