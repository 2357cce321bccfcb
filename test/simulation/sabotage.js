// Bugs to plant in the built code as it loads, each breaking one invariant: [file, right text, wrong text].
import { register } from "node:module";

export const BUGS = {
  I1: [["services/orchestrator/orchestrator.js", "await this.ports.log.append(", "void this.ports.log.append("]],
  I4: [
    ["machines/orchestrator/decide/calls.js", "number <= (lastCall?.number ?? 0)", "false"],
    ["services/orchestrator/worker-inbox.js", "number <= (task.attempt?.lastCall?.number ?? 0)", "false"],
  ],
  I5: [["machines/orchestrator/evolve/answers.js", 'allow: status === "approved"', "allow: true"]],
  I6: [
    [
      "machines/orchestrator/decide/queue.js",
      "tree: requireDefined(result.tree,",
      "tree: requireDefined(result.parent_tree,",
    ],
  ],
  I8: [["machines/orchestrator/orders.js", "unfinished: [...attempt.unfinished]", "unfinished: []"]],
  I11: [["services/orchestrator/dispatcher.js", "++tracked.missedBeats < TIMING.silentBeats", "true"]],
  fairness: [["machines/orchestrator/decide/queue.js", "findAwaitedTask(decision.state)", "false"]],
};

/** Call it before the code is imported. */
export function plant(invariant) {
  register(import.meta.url, { data: BUGS[invariant] });
}

// Node calls these two, as module hooks.
let edits = [];

export function initialize(data) {
  edits = data;
}

export async function load(url, context, next) {
  const loaded = await next(url, context);
  const [file, right, wrong] = edits.find(([name]) => url.endsWith(`/dist/${name}`)) ?? [];
  if (file === undefined) return loaded;
  const source = String(loaded.source);
  if (!source.includes(right)) throw new Error(`${file} no longer has \`${right}\`. Bring sabotage.js up to date.`);
  return { ...loaded, source: source.replace(right, wrong) };
}
