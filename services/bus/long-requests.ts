// Handles requests that may take long or must not be acted on twice. The client repeats such a request under the same
// id until it is done.
import { randomUUID } from "node:crypto";
import * as z from "zod";
import { BadInput, CannotGoOn, describeError } from "../../src/base/errors.js";
import { TIMING, pause, realClock } from "../system/clock.js";
import { type Bus, NoAnswer } from "./bus.js";

/** How long a server holds a request before it answers that it is still working on it. */
const HOLD_MS = 1000;
const REMEMBER_MS = 60_000;

const askSchema = z.object({ id: z.string(), body: z.unknown() });
const answerSchema = z.discriminatedUnion("state", [
  z.object({ state: z.literal("pending") }),
  z.object({ state: z.literal("done"), value: z.unknown().optional() }),
  z.object({ state: z.enum(["refused", "failed"]), message: z.string() }),
]);
type Answer = z.infer<typeof answerSchema>;

/**
 * Resolves to what the handler returned, and throws what it threw. Throws NoAnswer after `patienceMs` of silence.
 * `meanwhile` is called before each repeat, and gives the request up by throwing.
 */
export async function sendLongRequest(
  bus: Bus,
  subject: string,
  body: unknown,
  { patienceMs, meanwhile }: { patienceMs: number; meanwhile?: () => void },
): Promise<unknown> {
  const id = randomUUID();
  for (let silentMs = 0; ; meanwhile?.()) {
    const asked = performance.now();
    try {
      const answer = answerSchema.parse(await bus.request(subject, { id, body }, HOLD_MS + TIMING.requestMs));
      if (answer.state === "done") return answer.value;
      if (answer.state !== "pending") throw new (answer.state === "refused" ? BadInput : CannotGoOn)(answer.message);
      silentMs = 0;
    } catch (error) {
      if (!(error instanceof NoAnswer) || silentMs >= patienceMs) throw error;
      await pause(realClock, TIMING.retryMs);
      // The time is capped, so that a machine that wakes from sleep does not give up at once.
      silentMs += Math.min(performance.now() - asked, 2 * TIMING.requestMs);
    }
  }
}

/** Serves `askPatiently`. A handler that throws NoAnswer has not acted, and is asked again. */
export function serveLongRequests(bus: Bus, subject: string, handler: (body: unknown) => Promise<unknown>): () => void {
  const answers = new Map<string, Promise<Answer>>();

  async function work(id: string, body: unknown): Promise<Answer> {
    try {
      return { state: "done", value: await handler(body) };
    } catch (error) {
      if (!(error instanceof NoAnswer))
        return { state: error instanceof BadInput ? "refused" : "failed", message: describeError(error) };
      answers.delete(id);
      throw error;
    } finally {
      setTimeout(() => answers.delete(id), REMEMBER_MS).unref();
    }
  }

  return bus.serve(subject, (message) => {
    const { id, body } = askSchema.parse(message);
    const answer = answers.get(id) ?? Promise.resolve().then(() => work(id, body));
    answers.set(id, answer);
    return new Promise<Answer>((resolve, reject) => {
      const cancel = realClock.after(HOLD_MS, () => resolve({ state: "pending" }));
      void answer.then(resolve, reject).finally(cancel);
    });
  });
}
