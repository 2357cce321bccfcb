// Lets the checkouts of one machine that need the same setup at the same time install once, whichever processes they
// belong to. A turn only saves work, so nothing breaks if two take it.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { computeSha256 } from "../../src/base/hash.js";
import type { LaunchOptions } from "../process/launch.js";
import { findLockOwner, tryLock } from "../system/lock.js";
import type { Checkout } from "./checkout.js";
import { getSetupTimeoutMs } from "./setup.js";

const POLL_MS = 50;

/**
 * Takes the turn to run a kind of setup, and returns the function that ends it. If another checkout has the turn, this
 * waits for its end instead, but no longer than a setup may take (I11).
 */
export async function takeSetupTurn(
  { setups, role }: Checkout,
  kind: string,
  launchOptions: LaunchOptions,
): Promise<(() => void) | undefined> {
  const folder = path.join(setups, "turns", computeSha256(`${role} ${kind}`).slice(0, 16));
  try {
    if (tryLock(folder)) return () => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // The turn ended while this process was trying to take it.
  }
  const deadline = performance.now() + getSetupTimeoutMs(launchOptions);
  while (findLockOwner(folder) && performance.now() < deadline) {
    await sleep(POLL_MS);
    launchOptions.signal.throwIfAborted();
  }
  return undefined;
}
