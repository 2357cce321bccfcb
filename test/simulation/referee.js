// Holds a simulated run to the invariants of docs/internals/architecture.md. It keeps its own account of what really happened.
import { isDeepStrictEqual } from "node:util";
import { getTask, listTasks } from "../../dist/src/state/state.js";
import { HIDDEN_GATE } from "./plan.js";
import { isGreen } from "./repository.js";
import { DESERVING } from "./scenario.js";

export class Referee {
  violation;
  #seen = new Set();
  /** The phases that are under way, by job. */
  #running = new Map();
  /** By task: the files that its current attempt has written. */
  #written = new Map();
  /** The files of each attempt that ended or paused. Some ref must have them, whatever was written over since. */
  #toKeep = [];

  /** How many more times people have allowed each thing. */
  #allowed = new Map();
  #steered = false;

  constructor(world) {
    this.world = world;
  }

  expect(holds, invariant, complaint) {
    if (!holds) this.violation ??= new Error(`${invariant}: ${complaint} (after event ${this.world.state.seq})`);
  }

  #once(what, invariant) {
    this.expect(!this.#seen.has(what), invariant, `twice: ${what}`);
    this.#seen.add(what);
  }

  #allow(what, times) {
    this.#allowed.set(what, (this.#allowed.get(what) ?? 0) + times);
    this.expect(this.#allowed.get(what) >= 0, "I4", `${what} more often than a person approved`);
  }

  /** An event has become durable. */
  logged({ type, task: id, seq, data }, before) {
    const { state } = this.world;
    if (data.call !== undefined) this.#once(`call ${data.call} of job ${data.job} logged`, "I4");
    if (data.worker !== undefined) this.#once(`result of job ${data.job} logged`, "I4");
    if (type === "action.audited" && data.status === "approved") {
      this.#seen.add(`job ${data.job} may ${data.action.tool} ${data.action.parameters}`);
    }
    if (type === "proposal.audited" && data.status === "approved") this.#seen.add(`${id} may execute`);
    if (type === "run.halted")
      this.expect(
        /workers were lost|branch was moved|policy own failed/.test(data.reason),
        "I11",
        `halted: ${data.reason}`,
      );
    if (type === "task.dispatched") this.#dispatched(getTask(state, id), before);
    if (type === "commits.adopted") this.#written.set(data.task.id, data.paths);
    if (type === "task.reopened") this.#seen.delete(`${id} landed`);
    if (type === "task.approved") this.#approved(id, data);
    if (data.by !== undefined && type !== "task.told") this.#steered = true;
    if (type === "task.landed") {
      this.#once(`${id} landed`, "I4");
      const overtaken = before.active.find((other) => other !== id && getTask(before, other).attempt.turn);
      this.expect(!overtaken, "fairness", `${id} lands during the turn of ${overtaken}`);
      this.#holds(data.commit, this.#written.get(id), `event ${seq}`);
    }
    const ends = ["attempt.failed", "attempt.withdrawn", "task.waiting"].includes(type);
    // A task that already waits has had its work kept.
    if (ends && before.active.includes(id) && this.#written.get(id).length > 0) {
      this.#toKeep.push([...this.#written.get(id)]);
    }
  }

  #approved(id, { on, done }) {
    this.#allow(`${id} is launched`, 1);
    if (on === "launch" || on === "proposal") this.#allow(`${id} runs its costly command`, 1);
    if (on === "proposal") this.#seen.add(`${id} may execute`);
    if (done) this.#written.set(id, []);
  }

  #dispatched({ id, spec, attempts, allowed }, before) {
    this.#seen.delete(`${id} may execute`);
    this.#written.set(id, []);
    const beside = before.active.map((other) => getTask(before, other).spec);
    const shares = ({ files }) => files.includes("shared/**");
    const undone = spec.needs.filter((need) => getTask(before, need).phase !== "done");
    this.expect(undone.length === 0, "order", `${id} starts before ${undone}`);
    this.expect(!shares(spec) || !beside.some(shares), "order", `${id} starts beside a task with the same files`);
    this.expect(beside.length < before.settings.concurrency, "order", "too many tasks run at once");
    this.expect(attempts <= allowed, "I11", `${id} gets attempt ${attempts} of ${allowed}`);
  }

  #holds(commit, files = [], what) {
    const lost = files.filter((file) => this.world.repository.read(commit)?.files[file] === undefined);
    this.expect(lost.length === 0, "I8", `${what} lacks ${lost}`);
  }

  /** An orchestrator has told its followers of events. */
  reported(events, state) {
    const { hash, seq } = events.at(-1);
    this.expect(this.world.events[seq - 1]?.hash === hash, "I1", `event ${seq} is reported but is not in the log`);
    if (seq !== this.world.state.seq || this.world.random(8) > 0) return;
    this.expect(isDeepStrictEqual(state, this.world.state), "I2", "the orchestrator's state is not the log's");
  }

  /** An executor has begun a phase. */
  started(job, process) {
    const { id, task, phase } = job;
    this.expect(id <= this.world.state.seq, "I1", `job ${id} starts before the event that orders it`);
    this.expect(!JSON.stringify(job).includes(HIDDEN_GATE), "I7", "an executor is told the hidden gate");
    this.#running.set(`${id} ${process.name}`, process);
    if (phase !== "execute" || getTask(this.world.state, task.id).job !== id) return;
    const approved = task.mode === "direct" || this.#seen.has(`${task.id} may execute`);
    this.expect(approved, "I5", `${task.id} executes without an approved proposal`);
  }

  /** An agent's process has started. */
  performs({ phase, task: { id, human_gate } }) {
    if (phase === "execute" && human_gate) this.#allow(`${id} is launched`, -1);
  }

  get busy() {
    return [...this.#running.values()].some(({ dead }) => !dead);
  }

  ended({ id }, process) {
    this.#running.delete(`${id} ${process.name}`);
  }

  /** An agent has carried out an action. */
  acted({ id, task }, { tool, parameters }, files) {
    const approved =
      !["forbidden", "breaks the policy"].includes(parameters) && this.#seen.has(`job ${id} may ${tool} ${parameters}`);
    this.expect(approved, "I5", `job ${id} runs ${tool} ${parameters} without a logged approval`);
    if (parameters === "costly") this.#allow(`${task.id} runs its costly command`, -1);
    // What a worker writes after it was given up for lost belongs to no attempt.
    if (getTask(this.world.state, task.id).job === id) this.#written.get(task.id).push(...files);
  }

  /** A task's gate has really passed on a tree. */
  gated(task, tree) {
    this.#seen.add(`${task} is green on ${tree}`);
  }

  /** The branch has moved. */
  moved({ seq, hash, task }) {
    const { events, repository } = this.world;
    const { tree, files } = repository.read(repository.branch);
    this.expect(events[seq - 1]?.hash === hash, "I1", `the branch moves before event ${seq} is in the log`);
    this.expect(this.#seen.has(`${task} is green on ${tree}`) && isGreen(files), "I6", `${task} lands an ungated tree`);
    this.expect(!("tests/challenge" in files), "I6", `${task} lands the challenger's test`);
  }

  atTheEnd() {
    const { state, events, repository, scenario } = this.world;
    const logged = events
      .filter(({ type }) => type === "task.landed" || type === "commits.adopted")
      .map(({ data }) => data.commit);
    const history = repository.history().map(({ id }) => id);
    this.expect(isDeepStrictEqual(history, logged), "I6", "the branch is not what the log says");
    const landedFiles = listTasks(state).flatMap(({ id, phase }) => (phase === "done" ? this.#written.get(id) : []));
    this.#holds(repository.branch, landedFiles, "the branch");
    const kept = [...repository.refs.values()].map((commit) => repository.read(commit).files);
    const lost = this.#toKeep.find((files) => !kept.some((tree) => files.every((file) => file in tree)));
    this.expect(!lost, "I8", `no ref has ${lost}`);

    // A worker that is frozen or cut off cannot be told to stop. It has to find out.
    const reachable = scenario.crashes.length + scenario.mishaps.length === 0;
    this.expect(!reachable || !this.busy, "I10", "a job is still running when the run ends");

    if (!this.#steered && !scenario.killCriteria && !scenario.budget) this.#fairness();
  }

  /** Good work lands at its first attempt: no crash or clash costs one, and a clash makes it start over at most once. */
  #fairness() {
    const { state, scenario } = this.world;
    scenario.tasks.forEach(({ behaviours, humanGate }, index) => {
      if (humanGate) return;
      const { id, spec, phase, attempts, conflicts } = getTask(state, `t${index}`);
      if (!DESERVING.includes(behaviours[0]) || spec.needs.some((need) => getTask(state, need).phase !== "done"))
        return;
      this.expect(phase === "done" && attempts === 1, "fairness", `${id} is ${phase} after ${attempts} attempts`);
      this.expect(conflicts <= 1, "fairness", `${id} clashed ${conflicts} times`);
    });
  }
}
