// Runs one scenario: the production orchestrator, workers and machines, in simulated processes that fail.
import { decide } from "../../dist/machines/orchestrator/decide.js";
import { evolve } from "../../dist/machines/orchestrator/evolve.js";
import { startAuditor } from "../../dist/services/auditor/auditor.js";
import { startExecutor } from "../../dist/services/executor/executor.js";
import { Orchestrator } from "../../dist/services/orchestrator/orchestrator.js";
import { BadInput } from "../../dist/src/base/errors.js";
import { NO_EVENTS, seal, unseal } from "../../dist/src/events/chain.js";
import { isFinished, isLive } from "../../dist/src/state/state.js";
import { executorServices } from "./agent.js";
import { createSimulatedAuditor, ownWork } from "./judge.js";
import { Network, Process } from "./network.js";
import { commitOnBranch, decisionOf } from "./people.js";
import { runStarted } from "./plan.js";
import { Referee } from "./referee.js";
import { Repository } from "./repository.js";
import { Time } from "./time.js";

/** Some fifty times what the longest run needs. */
const MOST_STEPS = 100_000;
/** Longer than a worker may be silent, and than a standby takes to lead. */
const FREEZE_MS = 11_000;

class CannotAppend extends Error {}

export class World {
  time = new Time();
  repository = new Repository();
  /** The durable log, read back as a reader would, and its fold. */
  events = [];
  state;
  moments = 0;
  #counts = new Map();
  #workers = { executor: [], auditor: [] };
  #leader;
  #diskFull = false;
  #over = false;
  /** The decision that takes in the commit which a person has added to the branch. */
  #adoption;

  constructor(scenario) {
    this.scenario = scenario;
    let seed = scenario.jitter + 1;
    this.random = (limit) => (seed = (seed * 48271) % 0x7fffffff || 1) % limit;
    this.network = new Network(this.time, this.random, new Map(scenario.mishaps));
    this.crashes = new Map(scenario.crashes);
    this.decisions = new Map(scenario.decisions);
    this.referee = new Referee(this);
  }

  /** Throws the first violation of an invariant. */
  async run() {
    const base = this.repository.read(this.repository.base);
    this.#store(seal("r1", NO_EVENTS, [runStarted(this.scenario, base)], 0));
    this.#startAll();
    for (let steps = 0; !this.#over && !this.referee.violation; steps++) {
      if (steps > MOST_STEPS || !(await this.time.step())) this.referee.expect(false, "I11", "the run does not end");
    }
    if (!this.referee.violation) this.referee.atTheEnd();
    for (let steps = 0; this.referee.busy && !this.referee.violation; steps++) {
      if (steps > MOST_STEPS || !(await this.time.step())) this.referee.expect(false, "I10", "a job never ends");
    }
    if (this.referee.violation) throw this.referee.violation;
    return this;
  }

  behaviourOf(task, attempt) {
    const behaviours = this.scenario.tasks[task.slice(1)]?.behaviours ?? ["honest"];
    return behaviours[attempt - 1] ?? behaviours.at(-1);
  }

  /** How often this was asked before. */
  countOf(key) {
    const count = this.#counts.get(key) ?? 0;
    this.#counts.set(key, count + 1);
    return count;
  }

  /** Changes the outside world. A crash may come just before or just after. */
  async effect(process, change) {
    await this.#moment(process);
    const result = change();
    await this.#moment(process);
    return result;
  }

  #moment(process) {
    const [decision, crash] = [this.decisions.get(this.moments), this.crashes.get(this.moments++)];
    if (decision) this.time.after(0, () => this.#decideLive(decision));
    if (crash) this.#crash(crash);
    return new Promise((resolve) => process.run(resolve));
  }

  #commitByHand() {
    if (!this.#over && !this.#adoption && this.repository.branch === this.state.head)
      this.#adoption = commitOnBranch(this);
  }

  /** No run resumes on a branch that has moved. A cancelled run adopts nothing, so its branch is put back. */
  #adopt() {
    const decision = this.#adoption;
    this.#adoption = undefined;
    if (decision && this.state.cancelled) this.repository.branch = decision.parent;
    else if (decision) this.#submitUnattended(decision);
  }

  #submitUnattended(decision) {
    const input = { type: "decision", decision, unattended: true };
    this.#store(seal("r1", this.state, decide(this.state, input, this.time.now), this.time.now));
  }

  #decideLive(decision) {
    if (decision[0] === "commit") return this.#commitByHand();
    const { process, orchestrator } = this.#leader ?? {};
    // A refusal is an answer, and any other error also ends the orchestrator's run.
    process?.run(() => orchestrator.submit({ type: "decision", decision: decisionOf(this, decision) }).catch(() => {}));
  }

  /** Applies a person's next decision to a run that has ended or waits, and that no orchestrator drives. */
  #decideUnattended() {
    const decision = this.scenario.mornings[this.countOf("morning")];
    if (!decision) return void (this.#over = true);
    try {
      if (decision[0] === "commit") this.#commitByHand();
      else this.#submitUnattended(decisionOf(this, decision));
      this.#adopt();
    } catch (error) {
      if (!(error instanceof BadInput)) this.referee.violation ??= error;
    }
    if (isFinished(this.state)) this.#decideUnattended();
    else this.#startAll();
  }

  #crash(crash) {
    const [verb, role] = crash.split(" ");
    const leader = this.#leader;
    if (role === "executor" || role === "auditor") {
      const workers = this.#workers[role];
      const { process } = workers[this.random(workers.length)];
      if (verb === "freeze") return process.freeze(FREEZE_MS);
      process.dead = true;
      this.#workers[role] = workers.filter((worker) => !worker.process.dead);
      return this.#startWorker(role);
    }
    if (verb === "fill") return void (this.#diskFull = true);
    if (!leader) return;
    if (verb === "interrupt") return leader.orchestrator.interrupt();

    this.#leader = undefined;
    if (verb === "kill") leader.process.dead = true;
    if (verb === "freeze") {
      leader.process.freeze(FREEZE_MS);
      // Once awake, it acts for a while before it learns that its lease is gone.
      leader.process.clock.after(FREEZE_MS + 1000, () => leader.orchestrator.abandon(new CannotAppend()));
    }
    if (role === "all") this.#startAll();
    else this.time.after(this.random(5000), () => this.#lead(true));
  }

  #startAll() {
    for (const { process } of Object.values(this.#workers).flat()) process.dead = true;
    this.#workers = { executor: [], auditor: [] };
    for (const role of ["executor", "executor", "auditor", "auditor"]) this.#startWorker(role);
    this.time.after(1, () => this.#lead(false));
  }

  #startWorker(role) {
    const process = new Process(this.network, `${role}-${this.countOf(role)}`);
    const worker =
      role === "executor"
        ? startExecutor(process, (job, link) => executorServices(this, process, job, link))
        : startAuditor(process, createSimulatedAuditor(this, process));
    this.#workers[role].push({ process, worker });
  }

  /** Starts an orchestrator from the log alone. */
  #lead(survivors) {
    const process = new Process(this.network, "orchestrator");
    const orchestrator = new Orchestrator(this.state, {
      bus: process.bus,
      clock: process.clock,
      log: { append: (batch) => this.#append(process, batch) },
      ownWork: ownWork(this, process),
      onEvents: (events, state) => this.referee.reported(events, state),
    });
    const leader = (this.#leader = { process, orchestrator });
    const stopped = (error) => {
      if (error && !(error instanceof CannotAppend)) this.referee.violation ??= error;
      process.dead = true;
      if (this.#leader !== leader) return;
      this.#leader = undefined;
      if (error) return this.#lead(true);
      this.#adopt();
      if (isFinished(this.state) || this.state.phase === "waiting") this.#decideUnattended();
      else this.#startAll();
    };
    const first = [{ type: this.state.seq === 1 || (survivors && isLive(this.state)) ? "tick" : "resume" }];
    orchestrator.run({ first, survivors }).then(() => stopped(), stopped);
  }

  async #append(process, batch) {
    await process.sleep(this.random(2));
    await this.effect(process, () => {
      const full = this.#diskFull;
      this.#diskFull = false;
      // The fence of a cluster's log: a batch must follow the last event.
      if (full || batch[0].event.seq !== this.state.seq + 1) throw new CannotAppend();
      this.#store(batch);
    });
  }

  #store(batch) {
    for (const { line } of batch) {
      const event = unseal(line, this.state ?? NO_EVENTS);
      const before = this.state;
      this.state = evolve(before, event);
      this.events.push(event);
      this.referee.logged(event, before);
    }
  }
}
