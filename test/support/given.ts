// Given, when, then for the orchestrator's pure core: no bus, no clock and no disk.
import { decide } from "../../machines/orchestrator/decide.js";
import { evolve } from "../../machines/orchestrator/evolve.js";
import { owed } from "../../machines/orchestrator/owed.js";
import { NO_EVENTS, seal } from "../../src/events/chain.js";
import { getTask } from "../../src/state/state.js";

export const objectId = (digit) => String(digit).repeat(40);

/** The first event of a run of these tasks. */
export function runStarted(tasks, settings = {}) {
  const defaults = {
    needs: [],
    acceptance: [],
    gate: "true",
    agent: "a",
    mode: "amend",
    attempts: 2,
    timeout: "30m",
    items: [],
  };
  const rulebook = { policies: [], rules: {}, always_allow: [], guarded: [] };
  const data = {
    source: { file: "/plan.yaml", format: "native", blob: "0" },
    plan: {
      name: "p",
      decisions: [],
      assumptions: [],
      assumed: [],
      tasks: tasks.map((task) => ({ title: task.id, ...defaults, ...task })),
    },
    settings: { agents: {}, concurrency: 4, rulebook, sandbox: "off", writable: [], ...settings },
    flags: {},
    base: objectId(0),
    tree: objectId(1),
    author: { name: "Test", email: "test@example.com" },
  };
  return { type: "run.started", data };
}

export class History {
  state;
  sealed = [];
  now = 0;

  append(drafts) {
    for (const entry of seal("r1", this.state ?? NO_EVENTS, drafts, this.now)) {
      this.sealed.push(entry);
      this.state = evolve(this.state, entry.event);
    }
  }

  /** Takes an input, and returns the types of the events that it led to. */
  when(input) {
    const drafts = decide(this.state, input, this.now);
    this.append(drafts);
    return drafts.map(({ type }) => type);
  }

  task(id) {
    return getTask(this.state, id);
  }

  owed() {
    return owed(this.state).map(({ kind, task }) => `${kind} ${task}`);
  }

  /** The input that brings the result of a task's job. */
  reply(id, result) {
    return { type: "result", job: this.task(id).job, worker: "w", ms: 1, result };
  }

  phaseEnds(id, outcome, work = objectId(2)) {
    return this.reply(id, { kind: "phase", account: "", outcome, work });
  }

  passes(id) {
    const validation = { command: "true", output: "ok" };
    const report = { status: "PASS", summary: "", files_modified: [], files_created: [], concerns: [], validation };
    return this.phaseEnds(id, { kind: "report", report });
  }

  gated(id, parent, tree, findings = []) {
    const trees = { parent_tree: objectId(parent), tree: objectId(tree) };
    return this.reply(id, {
      kind: "gate",
      inspection: { ...trees, paths: [id], findings, evidence: [], rerun: findings.length > 0 },
    });
  }
}

/** A run of these tasks, with the first ones dispatched. */
export function given(tasks, settings?) {
  const history = new History();
  history.append([runStarted(tasks, settings)]);
  history.when({ type: "tick" });
  return history;
}
