// Submits a run to the cluster, and follows it by reading its log file.
import { evolve } from "../../machines/orchestrator/evolve.js";
import { CannotGoOn } from "../../src/base/errors.js";
import { type RunState, isFinished, isLive } from "../../src/state/state.js";
import { loadLog, readEvents } from "../log/read.js";
import { type Ask, withLeaderClient } from "../nats/leader-client.js";
import { personInputSchema, watchReplySchema } from "../nats/protocol.js";
import type { Drive } from "../runs/drive.js";
import { realClock, repeatEvery } from "../system/clock.js";
import { findVariablesWorkersLack } from "./local/record.js";

const READ_EVERY_MS = 100;

/** Resolves when the run ends or waits, or when `signal` aborts. The run goes on even if this process stops. */
export async function driveInCluster({ repository, files, before, signal, onEvents, say }: Drive): Promise<RunState> {
  const loaded = loadLog(files.log);
  let { state } = loaded;
  if (isFinished(state)) return state;
  const first = personInputSchema.array().parse((await before?.(state)) ?? []);
  const setHere = (state.settings.secrets ?? []).filter((name) => process.env[name]);
  for (const name of findVariablesWorkersLack(repository.gitDir, setHere)) {
    say(
      `warning: the cluster was started without ${name}, and secrets never travel. To give it that: countersign cluster down, then up from this shell.`,
    );
  }

  function catchUp(): void {
    const events = [...readEvents(files.log, loaded.cursor)];
    state = events.reduce(evolve, state);
    if (events.length > 0) onEvents(events, state);
  }

  async function watch(ask: Ask): Promise<void> {
    const missed = new Set<string>();
    await ask({ type: "drive", run: files.id, first }, { signal });
    for (;;) {
      const { driven, lacking } = watchReplySchema.parse(await ask({ type: "watch", run: files.id }, { signal }));
      if (!driven) return;
      for (const role of lacking.filter((one) => !missed.has(one))) {
        missed.add(role);
        say(
          `The cluster has no ${role}, so the run may wait. Start one with: countersign cluster up (or: serve ${role})`,
        );
      }
    }
  }

  const stopReading = repeatEvery(realClock, READ_EVERY_MS, () => {
    try {
      catchUp();
    } catch {
      // If the damage is still there at the last reading, that reading reports it.
    }
  });
  try {
    await withLeaderClient(repository.gitDir, watch);
  } catch (error) {
    catchUp();
    if (!signal.aborted && !isFinished(state)) throw error;
  } finally {
    stopReading();
  }
  catchUp();
  if (!isLive(state)) return state;
  if (!signal.aborted)
    throw new CannotGoOn(`The run has left the cluster. Go on with: countersign resume --run ${files.id}`);
  say(
    `The run goes on in the cluster. Follow it with \`countersign resume --run ${files.id}\`, or end it with \`cancel\`.`,
  );
  return state;
}
