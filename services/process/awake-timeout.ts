const STEP_MS = 500;

function readCpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * A timer that does not count time in which this process did not run, so a machine that wakes from sleep does not find
 * everything overdue. Time in which the process was only busy does count. Returns the function that cancels it.
 */
export function setAwakeTimeout(ms: number, action: () => void): () => void {
  let timer: NodeJS.Timeout;
  const wait = (left: number): void => {
    const [step, from, cpu] = [Math.min(left, STEP_MS), performance.now(), readCpuMs()];
    timer = setTimeout(() => {
      const passed = performance.now() - from;
      const counted = passed > step + 2 * STEP_MS ? Math.min(passed, readCpuMs() - cpu) : Math.max(step, passed);
      if (counted >= left) action();
      else wait(left - counted);
    }, step);
  };
  wait(ms);
  return () => clearTimeout(timer);
}
