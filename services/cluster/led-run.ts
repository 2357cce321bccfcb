// Drives one run on the leading orchestrator.
import fs from "node:fs";
import { evolve } from "../../machines/orchestrator/evolve.js";
import type { Input } from "../../machines/orchestrator/input.js";
import { isFinished, isLive } from "../../src/state/state.js";
import { type Bus, NoAnswer } from "../bus/bus.js";
import { guardBus } from "../bus/guarded.js";
import type { Repository } from "../git/repository.js";
import { FileBlobs } from "../log/file-blobs.js";
import type { Log } from "../log/log.js";
import type { RunFiles } from "../log/store.js";
import { isClaimed, locateClusterMark } from "../nats/cluster-files.js";
import type { Connection } from "../nats/connection.js";
import { Unreachable } from "../nats/jetstream.js";
import { Fenced, StreamWriter } from "../nats/stream-log.js";
import type { Orchestrator } from "../orchestrator/orchestrator.js";
import { forgetRun } from "../runs/forget.js";
import { lockRun, openLog } from "../runs/hold.js";
import { createResumeInput, withOrchestrator } from "../runs/with-orchestrator.js";
import { type Clock, TIMING, pause, realClock, repeatEvery } from "../system/clock.js";
import { CLUSTER_LOCK, type Lock } from "../system/lock.js";
import { openLocalWorkspace } from "../worker/workspace.js";
import type { Term } from "./lease.js";

/** Within one term, the leader tries this many times to take a run whose log it has lost. */
const MOST_TAKEOVERS = 20;

export interface LeaderContext {
  repository: Repository;
  connection: Connection;
  term: Term;
  bus: Bus;
  clock: Clock;
  say: (line: string) => void;
}

export class LedRun {
  /** Resolves when the run ends or waits. Rejects with NoAnswer if the run is left to the next leader. */
  readonly ended: Promise<void>;
  #current?: Orchestrator;
  #waiting: (() => void)[] = [];
  #over = false;
  #first?: readonly Input[];

  /**
   * `first` holds the inputs of the command that starts or resumes the run. Without it, the run is taken over from an
   * earlier leader.
   */
  constructor(
    readonly context: LeaderContext,
    readonly files: RunFiles,
    first?: readonly Input[],
  ) {
    this.#first = first;
    this.ended = this.#lead().finally(() => {
      this.#over = true;
      this.#wake();
    });
  }

  /**
   * Resolves to the run's orchestrator as soon as it takes inputs, or to undefined once the run has left this leader.
   */
  async awaitOrchestrator(): Promise<Orchestrator | undefined> {
    while (!this.#current && !this.#over) await new Promise<void>((resolve) => this.#waiting.push(resolve));
    return this.#current;
  }

  #wake(): void {
    for (const waiter of this.#waiting.splice(0)) waiter();
  }

  async #lead(): Promise<void> {
    const { term, say } = this.context;
    for (let takes = 1; ; takes++) {
      // A leader that was frozen must not take a run back from its successor.
      await term.confirm();
      const survivors = isClaimed(this.files);
      if (!survivors && !this.#first) return;
      const lock = lockRun(this.files, CLUSTER_LOCK);
      try {
        await this.#drive(lock, survivors);
        return lock.release();
      } catch (error) {
        // The lock is kept as the cluster's claim on the run.
        if (term.over.aborted) throw new NoAnswer("This orchestrator no longer leads.");
        const lostLog = error instanceof Fenced || error instanceof Unreachable || !lock.held();
        if (!lostLog || takes === MOST_TAKEOVERS) {
          lock.release();
          throw error;
        }
        say(`run ${this.files.id}: lost its log, and waits for the lease`);
        await pause(realClock, TIMING.beatMs);
      }
    }
  }

  async #drive(lock: Lock, survivors: boolean): Promise<void> {
    const { files, context } = this;
    const { repository, connection, term, clock, say } = context;
    let failed = false;
    const ownsRun = (): boolean => !failed && !term.over.aborted && lock.held();
    const requireOwnership = (): void => {
      if (!ownsRun()) throw new Fenced(`Another orchestrator has taken the run ${files.id}.`);
    };
    fs.writeFileSync(locateClusterMark(files), "");
    const writer = await StreamWriter.takeOver(connection.nats, connection.stores.auditor, files.id, requireOwnership);
    const { state: stateInFile, log: file } = openLog(files, lock);
    try {
      const unwritten = await writer.readUnwritten(stateInFile);
      if (unwritten.length > 0) await file.append(unwritten);
      const state = unwritten.map(({ event }) => event).reduce(evolve, stateInFile);
      const fenced = writer.chainTo(file);
      const log: Log = {
        append: (batch) =>
          fenced.append(batch).catch((error: unknown) => {
            // From here on no worker gets an answer, so each sends its result to the next orchestrator.
            failed = true;
            throw error;
          }),
      };
      const workspace = openLocalWorkspace(repository, new FileBlobs(files.blobs));
      const bus = guardBus(context.bus, ownsRun);
      // `resume` would order the final validation again, although a surviving worker may still be running it.
      const going =
        this.#first && !(survivors && isLive(state)) ? createResumeInput(state) : ({ type: "tick" } as const);
      const first = [...(this.#first ?? []), going];
      const last = await withOrchestrator(
        { workspace, files, state, first, log, bus, clock, say },
        async (awaitOrchestrator) => {
          requireOwnership();
          const abandon = (): void => awaitOrchestrator.abandon(new NoAnswer("This orchestrator no longer leads."));
          term.over.addEventListener("abort", abandon);
          // A run with no job in progress appends nothing, so without this check it would never notice a lost lock.
          const stopChecking = repeatEvery(realClock, TIMING.beatMs, () => lock.held() || abandon());
          const running = awaitOrchestrator.run({
            first,
            survivors,
            onStarted: () => this.#markStarted(awaitOrchestrator),
          });
          return running.finally(() => {
            this.#current = undefined;
            stopChecking();
            term.over.removeEventListener("abort", abandon);
          });
        },
      );
      if (isFinished(last)) await forgetRun(repository, files.id);
    } finally {
      file.close();
    }
  }

  #markStarted(awaitOrchestrator: Orchestrator): void {
    this.#first = undefined;
    this.#current = awaitOrchestrator;
    this.#wake();
  }
}
