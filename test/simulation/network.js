// Simulated processes, and the unreliable network between them.
import { NoAnswer } from "../../dist/services/bus/bus.js";

/** Longer than a worker may be silent, so that a delayed message can arrive after its job was given to another. */
const LONG_DELAY_MS = 12_000;

export class Network {
  #servers = new Map();
  #sent = 0;

  /** `faults` maps a message's number to what happens to it; `random(n)` is a seeded whole number below n. */
  constructor(time, random, faults) {
    Object.assign(this, { time, random, faults });
  }

  serve(process, subject, handler) {
    const server = { process, handler };
    const without = () => (this.#servers.get(subject) ?? []).filter((one) => one !== server && !one.process.dead);
    this.#servers.set(subject, [...without(), server]);
    return () => void this.#servers.set(subject, without());
  }

  request(sender, subject, message, timeoutMs) {
    const text = JSON.stringify(message);
    const fault = this.faults.get(this.#sent++);
    const delay = (slow) => this.random(slow ? LONG_DELAY_MS : 3);
    return new Promise((resolve, reject) => {
      if (sender.dead) return;
      const cancel = sender.clock.after(timeoutMs, () => reject(new NoAnswer(subject)));
      const answer = (settle, value) => {
        if (fault === "lose reply") return;
        sender.clock.after(delay(fault === "delay reply"), () => (cancel(), settle(value)));
      };
      const deliver = () => {
        const servers = this.#servers.get(subject)?.filter(({ process }) => !process.dead) ?? [];
        if (servers.length === 0) return answer(reject, new NoAnswer(subject));
        const { process, handler } = servers[this.random(servers.length)];
        process.run(async () => {
          try {
            const reply = JSON.stringify((await handler(JSON.parse(text))) ?? null);
            if (!process.dead) answer(resolve, JSON.parse(reply));
          } catch (error) {
            answer(reject, new NoAnswer(error.message));
          }
        });
      };
      if (fault !== "lose") this.time.after(delay(fault === "delay"), deliver);
      if (fault === "repeat" || fault === "repeat late") this.time.after(delay(fault === "repeat late"), deliver);
    });
  }
}

/** All that a role does goes through its clock and its bus, so stopping those two is as good as a signal. */
export class Process {
  dead = false;
  /** While it is frozen: what it would have done. */
  #backlog;

  constructor(network, name) {
    const { time } = network;
    this.name = name;
    this.time = time;
    this.clock = { now: () => time.now, after: (ms, action) => time.after(ms, () => this.run(action)) };
    this.bus = {
      request: (...args) => network.request(this, ...args),
      serve: (...args) => network.serve(this, ...args),
    };
  }

  run(action) {
    if (this.#backlog) this.#backlog.push(action);
    else if (!this.dead) action();
  }

  /** Never resolves if the process is killed first. */
  sleep(ms) {
    return new Promise((resolve) => this.clock.after(ms, resolve));
  }

  freeze(ms) {
    if (this.#backlog) return;
    this.#backlog = [];
    this.time.after(ms, () => {
      const backlog = this.#backlog;
      this.#backlog = undefined;
      for (const action of backlog) this.run(action);
    });
  }
}
