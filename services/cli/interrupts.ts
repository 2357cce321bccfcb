import os from "node:os";
import { say } from "./output.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs work that a signal can stop. The exit code is then the signal's, and a second signal exits at once. */
export async function runInterruptibly(work: (signal: AbortSignal) => Promise<number>): Promise<number> {
  const control = new AbortController();
  let interrupted: { code: number; at: number } | undefined;
  const onSignal = (name: (typeof SIGNALS)[number]): void => {
    // npm passes on a Ctrl-C that the terminal has already delivered.
    if (interrupted && Date.now() - interrupted.at > 1000) process.exit(interrupted.code);
    if (interrupted) return;
    interrupted = { code: 128 + os.constants.signals[name], at: Date.now() };
    say("interrupted");
    control.abort();
  };
  for (const name of SIGNALS) process.on(name, onSignal);
  try {
    const code = await work(control.signal);
    return interrupted?.code ?? code;
  } catch (error) {
    if (interrupted) return interrupted.code;
    throw error;
  } finally {
    for (const name of SIGNALS) process.off(name, onSignal);
  }
}
