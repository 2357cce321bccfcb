// Runs a user's policy in processes of its own, where a crash, a loop or a leak harms only the call that met it.
import type { Policy, ResultContext } from "../../src/policies/policy.js";
import { PolicyProcess } from "./process.js";
import type { PolicyHook, PolicyOutline } from "./protocol.js";

/** How long a call waits for a busy process before it starts another. */
const PATIENCE_MS = 500;
const IDLE_MS = 60_000;

/**
 * The processes that run one policy. Each takes one call at a time, so that a call which hangs is never blamed on
 * another.
 */
class Pool {
  readonly #idle = new Map<PolicyProcess, NodeJS.Timeout>();
  readonly #waiting = new Set<() => void>();
  #busy = 0;

  constructor(readonly code: string) {}

  async readOutline(): Promise<PolicyOutline> {
    const { host, outline } = await this.#start();
    this.#markIdle(host);
    return outline;
  }

  async call(hook: PolicyHook, { read, readBase, ...facts }: Partial<ResultContext>): Promise<unknown> {
    if (this.#idle.size === 0 && this.#busy > 0) await this.#waitForTurn();
    this.#busy++;
    let host = this.#wake();
    try {
      host ??= (await this.#start()).host;
      return await host.ask({ type: "call", hook, facts }, { read, readBase });
    } finally {
      this.#busy--;
      if (host?.alive) this.#markIdle(host);
      const [next] = this.#waiting;
      next?.();
    }
  }

  async #start(): Promise<{ host: PolicyProcess; outline: PolicyOutline }> {
    const host = new PolicyProcess();
    return { host, outline: (await host.ask({ type: "load", code: this.code })) as PolicyOutline };
  }

  #waitForTurn(): Promise<void> {
    return new Promise((resolve) => {
      const go = (): void => {
        clearTimeout(timer);
        this.#waiting.delete(go);
        resolve();
      };
      // The waits are staggered, so that many calls queued behind one slow call do not each start a process.
      const timer = setTimeout(go, PATIENCE_MS + 50 * this.#waiting.size);
      this.#waiting.add(go);
    });
  }

  #wake(): PolicyProcess | undefined {
    for (const [host, timer] of [...this.#idle].reverse()) {
      clearTimeout(timer);
      this.#idle.delete(host);
      if (host.alive) return host;
    }
    return undefined;
  }

  #markIdle(host: PolicyProcess): void {
    const retire = (): void => {
      this.#idle.delete(host);
      host.stop();
    };
    this.#idle.set(host, setTimeout(retire, IDLE_MS).unref());
  }
}

const MOST_POLICIES = 64;
const policies = new Map<string, Promise<Policy>>();

async function connect(code: string): Promise<Policy> {
  const pool = new Pool(code);
  const { name, hooks } = await pool.readOutline();
  return { name, ...Object.fromEntries(hooks.map((hook) => [hook, (context: object) => pool.call(hook, context)])) };
}

/**
 * Loads the policy whose bundle has this hash, and caches it. If loading fails, the promise rejects and the next call
 * tries again.
 */
export function loadStoredPolicy(hash: string, codeOf: () => Promise<string>): Promise<Policy> {
  let policy = policies.get(hash);
  if (policy) return policy;
  if (policies.size >= MOST_POLICIES) policies.clear();
  policies.set(hash, (policy = codeOf().then(connect)));
  policy.catch(() => policies.delete(hash));
  return policy;
}
