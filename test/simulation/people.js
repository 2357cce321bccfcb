// A simulated person's decisions. Many will not fit the run's state, and must then be refused.
import { listTasks } from "../../dist/src/state/state.js";

const by = "someone";

function byHand({ repository, state }, task) {
  const base = state.head;
  const commit = repository.commit(base, { ...repository.read(base).files, [`${task}/main`]: `by hand ${state.seq}` });
  return { change: { base, commit } };
}

function amendment({ state }, change) {
  const { source } = state.started;
  const plan = { ...state.written, tasks: change(state.written.tasks) };
  return { kind: "amend", by, source: { ...source, blob: String(state.seq) }, plan, was: source.blob };
}

const edit = (fields) => (world, task) =>
  amendment(world, (tasks) => tasks.map((spec) => (spec.id === task ? { ...spec, ...fields } : spec)));

const DECISIONS = {
  approve: (_, task) => ({ kind: "approve", by, task }),
  "approve done": (world, task) => ({ kind: "approve", by, task, done: byHand(world, task) }),
  reject: (_, task) => ({ kind: "reject", by, task }),
  retry: (_, task) => ({ kind: "retry", by, task, note: "Try harder." }),
  "retry from": (world, task) => ({ kind: "retry", by, task, from: byHand(world, task) }),
  tell: (_, task) => ({ kind: "tell", by, task, text: "Mind the gap." }),
  cancel: () => ({ kind: "cancel", by }),
  "change gate": edit({ gate: "another gate" }),
  "change objective": edit({ objective: "Something else." }),
  add: (world, task) =>
    amendment(world, (tasks) => {
      const id = `added-${world.state.seq}`;
      const { needs, ...spec } = tasks[0];
      return [
        ...tasks,
        { ...spec, id, files: [`${id}/**`], needs: tasks.some(({ id }) => id === task) ? [task] : needs },
      ];
    }),
  remove: (world, task) =>
    amendment(world, (tasks) =>
      tasks.length === 1 || tasks.some(({ needs }) => needs.includes(task))
        ? tasks
        : tasks.filter(({ id }) => id !== task),
    ),
};

/** Adds a commit to the run's branch, and returns the decision that takes it in. */
export function commitOnBranch({ repository, state }) {
  const parent = repository.branch;
  const id = `adopted-${state.seq}`;
  const commit = repository.commit(parent, { ...repository.read(parent).files, [`${id}/main`]: "by hand" });
  repository.branch = commit;
  const task = { ...state.written.tasks[0], id, needs: [], files: [`${id}/**`], human_gate: undefined };
  const credit = { models: [], summary: "", concerns: [], warnings: [] };
  const change = { parent, commit, work: commit, tree: repository.read(commit).tree, paths: [`${id}/main`] };
  return { kind: "adopt", by, task, ...change, credit, findings: [], waived: [], evidence: [] };
}

export const VERBS = Object.keys(DECISIONS);

/** An answer goes to a task that wants one, if any does. */
export function decisionOf(world, [verb, pick]) {
  const tasks = listTasks(world.state);
  const wanting = tasks.filter(({ phase }) => phase === "waiting" || (verb.startsWith("retry") && phase === "failed"));
  const among = /^(approve|reject|retry)/.test(verb) && wanting.length > 0 ? wanting : tasks;
  return DECISIONS[verb](world, among[pick % among.length].id);
}
