// Follows a run's log as it grows.
import { setTimeout as sleep } from "node:timers/promises";
import { type RunState, isLive } from "../../../src/state/state.js";
import type { Transition } from "../../../src/state/transition.js";
import { createStartCursor, readEvents } from "../../log/read.js";
import type { RunFiles } from "../../log/store.js";
import { generateTransitions } from "../../log/transitions.js";
import { findLockOwner } from "../../system/lock.js";

const POLL_MS = 200;
/** A run counts as interrupted after this long without an owner. A cluster needs some time to change its leader. */
const OWNERLESS_MS = { process: 1000, cluster: 30_000 };

/**
 * Yields all that the log has and then, several times a second, what is new, until the run stops. A group is read from
 * the file as it is iterated, so that a long log needs little memory. Finish one before the next.
 */
export async function* followLog(files: RunFiles, say?: (line: string) => void): AsyncGenerator<Iterable<Transition>> {
  const cursor = createStartCursor();
  let state: RunState | undefined;
  function* readNewEvents(): Generator<Transition> {
    for (const transition of generateTransitions(readEvents(files.log, cursor), state)) {
      state = transition.after;
      yield transition;
    }
  }

  let giveUp = Date.now() + OWNERLESS_MS.process;
  for (;;) {
    yield readNewEvents();
    if (!state || !isLive(state)) return;
    const owner = findLockOwner(files.folder);
    if (owner) giveUp = Date.now() + OWNERLESS_MS[owner.kind === "cluster" ? "cluster" : "process"];
    else if (Date.now() > giveUp)
      return say?.("No process is driving this run, so it stands still until it is resumed.");
    await sleep(POLL_MS);
  }
}
