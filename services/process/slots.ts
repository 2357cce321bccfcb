// Gives each running command a COUNTERSIGN_SLOT that nothing else on this machine has, whichever run it belongs to.
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { tryLock } from "../system/lock.js";

const MOST_SLOTS = 1024;

export interface Slot {
  number: number;
  release: () => void;
}

/**
 * On Linux a slot is a socket's abstract name. Like a port, that is shared by all users, and is free again when its
 * owner dies. Other systems have no such names, so there it is a lock among the user's own runs.
 */
function trySlot(number: number): Slot | undefined {
  if (process.platform !== "linux") {
    const lock = tryLock(path.join(os.tmpdir(), `countersign-slots-${os.userInfo().uid}`, `${number}`));
    return lock && { number, release: () => lock.release() };
  }
  const server = net.createServer((socket) => socket.destroy()).on("error", () => {});
  server.listen({ path: `\0countersign-slot-${number}`, exclusive: true }).unref();
  return server.listening ? { number, release: () => void server.close() } : undefined;
}

/** `wanted` is the job's number within its run. If another run has that, the next free one is taken. */
export function takeSlot(wanted: number): Slot {
  for (let number = wanted; number < wanted + MOST_SLOTS; number++) {
    const slot = trySlot(number);
    if (slot) return slot;
  }
  // The system forbids such names.
  return { number: wanted, release: () => {} };
}
