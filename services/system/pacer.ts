import { setImmediate as yieldOnce } from "node:timers/promises";

const SLICE_MS = 10;

/** Returns a function for a long loop to await in each round, so that the loop holds up no heartbeat or other task. */
export function createPacer(): () => Promise<void> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < SLICE_MS) return;
    await yieldOnce();
    since = performance.now();
  };
}
