// Simulated time: nothing waits, and one seed always gives one order of events.
import { setImmediate as settle } from "node:timers/promises";

export class Time {
  now = 0;
  /** Latest first, so that the next one is popped. */
  #timers = [];

  after(ms, action) {
    const timer = { at: this.now + ms, action };
    let index = this.#timers.length;
    while (index > 0 && this.#timers[index - 1].at <= timer.at) index--;
    this.#timers.splice(index, 0, timer);
    return () => void (timer.action = undefined);
  }

  /** Fires the next timer and lets all that follows from it happen. False if there was none. */
  async step() {
    let timer;
    do timer = this.#timers.pop();
    while (timer && !timer.action);
    if (!timer) return false;
    this.now = timer.at;
    timer.action();
    await settle();
    return true;
  }
}
