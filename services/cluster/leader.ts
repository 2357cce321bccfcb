// During one term as leader, an orchestrator drives the cluster's runs and answers workers and people.
import { randomUUID } from "node:crypto";
import os from "node:os";
import type { Input } from "../../machines/orchestrator/input.js";
import { BadInput, CannotGoOn, describeError } from "../../src/base/errors.js";
import type { DecisionReply } from "../../src/protocol/decision.js";
import { SUBJECTS } from "../../src/protocol/messages.js";
import { guardBus } from "../bus/guarded.js";
import { serveLongRequests } from "../bus/long-requests.js";
import type { Repository } from "../git/repository.js";
import { RunStore } from "../log/store.js";
import { isClaimed, listLiveOrchestrators } from "../nats/cluster-files.js";
import type { Connection } from "../nats/connection.js";
import {
  CLUSTER_SUBJECTS,
  type HeldJob,
  type LeaderRequest,
  type Member,
  ROLES,
  UNSURE,
  leaderRequestSchema,
} from "../nats/protocol.js";
import { answerDecision } from "../runs/answer-decision.js";
import { type Clock, TIMING, pause, realClock } from "../system/clock.js";
import { Broker } from "./broker.js";
import type { Term } from "./lease.js";
import { type LeaderContext, LedRun } from "./led-run.js";
import { serveRepository } from "./repository-server.js";

const WATCH_MS = 5000;

/**
 * Creates a clock whose timers pause while the leader cannot reach the server, so that it does not take the workers for
 * dead.
 */
function createLeaderClock(term: Term): Clock {
  return {
    now: () => realClock.now(),
    after(ms, action) {
      const due = (): void => {
        if (term.fresh() || term.over.aborted) action();
        else cancel = realClock.after(TIMING.retryMs, due);
      };
      let cancel = realClock.after(ms, due);
      return () => cancel();
    },
  };
}

export class Leader {
  readonly #id = randomUUID();
  readonly #runs = new Map<string, LedRun>();
  /** Holds the reason why a run could not go on, for the commands that follow that run. */
  readonly #failures = new Map<string, unknown>();
  readonly #store: RunStore;
  readonly #broker: Broker;
  readonly #context: LeaderContext;

  constructor(repository: Repository, connection: Connection, term: Term, say: (line: string) => void) {
    const clock = createLeaderClock(term);
    this.#store = new RunStore(repository.gitDir);
    this.#broker = new Broker({
      bus: connection.bus,
      clock,
      onHeld: (worker, job) => this.#stopIfStray(worker, job),
      onUnservable: (run, reason) => void this.#submit(run, [{ type: "halt", reason }]).catch(() => {}),
    });
    this.#context = { repository, connection, term, bus: this.#broker, clock, say };
    const guardedBus = guardBus(connection.bus, () => term.fresh());
    const leaving = [
      () => this.#broker.close(),
      serveRepository(connection, repository),
      serveLongRequests(guardedBus, CLUSTER_SUBJECTS.leader, (body) => this.#answer(leaderRequestSchema.parse(body))),
    ];
    term.over.addEventListener("abort", () => leaving.forEach((leave) => leave()));
    for (const { id } of this.#store.list()) if (isClaimed(this.#store.files(id))) this.#take(id);
  }

  #take(id: string, first?: readonly Input[]): LedRun {
    const { say } = this.#context;
    const led = new LedRun(this.#context, this.#store.find(id), first);
    say(`run ${id}: ${first ? "taken" : "taken over"}`);
    this.#runs.set(id, led);
    this.#failures.delete(id);
    const forget = (ending: string): void => {
      say(`run ${id}: ${ending}`);
      this.#runs.delete(id);
      this.#broker.forget(id);
    };
    led.ended.then(
      () => forget("at rest"),
      (error: unknown) => {
        this.#failures.set(id, error);
        forget(describeError(error));
      },
    );
    return led;
  }

  /** Says whether the run is driven here, and so has taken the inputs. */
  async #submit(run: string, inputs: readonly Input[]): Promise<boolean> {
    const orchestrator = await this.#runs.get(run)?.awaitOrchestrator();
    for (const input of inputs) await orchestrator?.submit(input);
    return orchestrator !== undefined;
  }

  /** Stops a job whose run has left the cluster, because no orchestrator is left to tell its worker. */
  #stopIfStray(worker: string, { run, id }: HeldJob): void {
    const { term, connection } = this.#context;
    if (this.#runs.has(run) || !term.fresh()) return;
    connection.bus.request(SUBJECTS.stop(worker), { run, job: id }, TIMING.requestMs).catch(() => {});
  }

  async #answer(request: LeaderRequest): Promise<unknown> {
    switch (request.type) {
      case "members":
        return { term: this.#id, members: [...this.#listOrchestrators(), ...this.#broker.listWorkers()] };
      case "drive":
        return this.#drive(request.run, request.first);
      case "watch":
        return this.#watch(request.run);
      case "decide":
        // An earlier leader may have recorded it, and a second approval could start a command twice (I4).
        if (request.term !== this.#id) throw new CannotGoOn(UNSURE);
        return this.#decide(request.run, request.decision);
    }
  }

  #listOrchestrators(): Member[] {
    const { repository, connection } = this.#context;
    return listLiveOrchestrators(repository.gitDir).map(({ name, pid }) => {
      return { name, role: "orchestrator", host: os.hostname(), pid, leader: name === connection.name };
    });
  }

  async #drive(run: string, first: readonly Input[]): Promise<void> {
    for (let led; (led = this.#runs.get(run));) {
      try {
        if (await this.#submit(run, first)) return;
      } catch (error) {
        if (error instanceof BadInput) throw error;
      }
      await led.ended.catch(() => {});
    }
    const led = this.#take(run, first);
    if (!(await led.awaitOrchestrator())) await led.ended;
  }

  async #watch(run: string): Promise<{ driven: boolean; lacking: string[] }> {
    const led = this.#runs.get(run);
    if (led) await Promise.race([led.ended, pause(realClock, WATCH_MS)]);
    else if (this.#failures.has(run)) throw this.#failures.get(run);
    const present = this.#broker.listWorkers().map(({ role }) => role);
    return { driven: this.#runs.has(run), lacking: ROLES.filter((role) => !present.includes(role)) };
  }

  /** Resolves to null if the run is not driven here. */
  async #decide(run: string, decision: unknown): Promise<DecisionReply | null> {
    const led = this.#runs.get(run);
    const orchestrator = await led?.awaitOrchestrator();
    if (!led || !orchestrator) return null;
    const reply = await answerDecision(decision, (input) => orchestrator.submit(input));
    if (!("gone" in reply)) return reply;
    // The decision is known to be unrecorded only if the run ended normally. Otherwise its append may have failed half-
    // way.
    const rested = await Promise.race([led.ended.then(() => true), pause(realClock, WATCH_MS)]).catch(() => false);
    if (rested) return reply;
    throw new CannotGoOn(UNSURE);
  }
}
