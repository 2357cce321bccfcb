/** The roles' source of time. A simulation supplies its own. */
export interface Clock {
  now(): number;
  /** Schedules an action, and returns a function that cancels it. */
  after(ms: number, action: () => void): () => void;
}

export const realClock: Clock = {
  now: () => Date.now(),
  after(ms, action) {
    const timer = setTimeout(action, ms);
    return () => clearTimeout(timer);
  },
};

export function pause(clock: Clock, ms: number): Promise<void> {
  return new Promise((resolve) => clock.after(ms, resolve));
}

/** Repeats an action until the returned function is called. */
export function repeatEvery(clock: Clock, ms: number, action: () => void): () => void {
  const beat = (): void => {
    cancel = clock.after(ms, beat);
    action();
  };
  let cancel = clock.after(ms, beat);
  return () => cancel();
}

/**
 * Silence is measured in missed heartbeats and not by the clock, so that a machine that wakes from sleep does not
 * consider every worker dead.
 */
export const TIMING = {
  beatMs: 1000,
  /** A worker that misses this many heartbeats is considered lost. */
  silentBeats: 8,
  /** A worker gives its job up after this many beats that no orchestrator answered. */
  orphanBeats: 120,
  requestMs: 2000,
  /** The wait before a request that got no answer is repeated. */
  retryMs: 100,
} as const;
