import { type Bus, NoAnswer } from "./bus.js";

/**
 * Wraps a bus so that it sends and answers only while `entitled` returns true. This silences an orchestrator that
 * another has replaced (I3).
 */
export function guardBus(bus: Bus, entitled: () => boolean): Bus {
  const check = (): void => {
    if (!entitled()) throw new NoAnswer("This orchestrator does not lead.");
  };
  return {
    async request(subject, message, timeoutMs) {
      check();
      return bus.request(subject, message, timeoutMs);
    },
    serve: (subject, handler) =>
      bus.serve(subject, async (message) => {
        check();
        const answer = await handler(message);
        check();
        return answer;
      }),
  };
}
