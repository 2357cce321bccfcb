import os from "node:os";
import { type ServeOptions, serveRole } from "../../operations/serve.js";
import type { CommonOptions } from "../define.js";
import { printJson, say } from "../output.js";

/** After this long, a request that is still being repeated no longer keeps the process alive. */
const LINGER_MS = 200;

/** The first SIGTERM drains. Any other signal aborts, and a signal after that exits. */
function handleSignals(drain: AbortController, abort: AbortController): void {
  let signalledAt = -Infinity;
  for (const name of ["SIGTERM", "SIGINT", "SIGHUP"] as const) {
    process.on(name, () => {
      // npm passes on a signal that the terminal has already delivered.
      if (performance.now() - signalledAt < 1000 && (name === "SIGTERM" || abort.signal.aborted)) return;
      if (abort.signal.aborted) process.exit(128 + os.constants.signals[name]);
      signalledAt = performance.now();
      if (name !== "SIGTERM" || drain.signal.aborted) abort.abort();
      drain.abort();
    });
  }
}

export default async function handleServe(
  options: CommonOptions & ServeOptions,
  role: ServeOptions["role"],
): Promise<void> {
  const [drain, abort] = [new AbortController(), new AbortController()];
  const result = await serveRole({
    ...options,
    role,
    drain: drain.signal,
    signal: abort.signal,
    onConnected: () => handleSignals(drain, abort),
    onNotice: (line) => say(`${new Date().toISOString()} ${line}`),
  }).finally(() => setTimeout(() => process.exit(), LINGER_MS).unref());
  if (options.json) printJson(result);
}
