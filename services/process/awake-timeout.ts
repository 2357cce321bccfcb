const STEP_MS = 500;

/**
 * A timer that does not count time in which this process did not run, so a machine that wakes from sleep does not find
 * everything overdue. Returns the function that cancels it.
 */
export function setAwakeTimeout(ms: number, action: () => void): () => void {
  let timer: NodeJS.Timeout;
  const wait = (left: number): void => {
    const [step, from] = [Math.min(left, STEP_MS), performance.now()];
    timer = setTimeout(() => {
      const passed = performance.now() - from;
      const counted = passed > step + 2 * STEP_MS ? 0 : Math.max(step, passed);
      if (counted >= left) action();
      else wait(left - counted);
    }, step);
  };
  wait(ms);
  return () => clearTimeout(timer);
}
