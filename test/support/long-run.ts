// The log of a long run, made by the orchestrator's own rules with scripted replies. No process is started.
import { createHash } from "node:crypto";
import { given } from "./given.js";

const idOf = (text) => createHash("sha1").update(text).digest("hex");

/** Makes a run of `size` tasks, in ten stages of equal size. The last task but one fails its gate. */
export function longRun(size) {
  const wave = Math.ceil(size / 10);
  const tasks = Array.from({ length: size }, (_, index) => ({
    id: `task-${index + 1}`,
    needs:
      index < wave ? [] : [...new Set([0, 7].map((step) => `task-${index - wave - Math.min(step, index % wave) + 1}`))],
    mode: "direct",
    attempts: 1,
  }));
  const history = given(tasks, { concurrency: 8 });
  const refusal = [{ rule: "gate", severity: "deny", message: "The gate exited 1." }];
  const answer = (input, ms) => {
    history.now += ms;
    history.when({
      ...input,
      worker: input.result.kind === "phase" ? "executor" : input.worker,
      ms: history.now - Date.parse(history.sealed[input.job - 1].event.at),
    });
  };
  while (history.state.active.length > 0) {
    const [front] = history.state.queue.tasks;
    const { id, phase } = history.task(front ?? history.state.active[0]);
    const trees = { parent_tree: history.state.tree, tree: idOf(id) };
    const inspection = {
      ...trees,
      paths: [id],
      findings: id === `task-${size - 1}` ? refusal : [],
      evidence: [],
      rerun: false,
    };
    if (phase === "executing") answer(history.passes(id), 9000);
    else if (phase === "landing")
      answer({ ...history.reply(id, { kind: "landed", commit: idOf(`commit ${id}`) }), worker: "orchestrator" }, 100);
    else answer({ ...history.reply(id, { kind: "gate", inspection }), worker: "auditor" }, 3000);
  }
  return history;
}

export const logOf = (history) => history.sealed.map(({ line }) => `${line}\n`).join("");
