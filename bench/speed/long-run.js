// Makes the logs of very long runs: the production orchestrator and its synced file, with workers that answer at once.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { evolve } from "../../dist/machines/orchestrator/evolve.js";
import { LocalBus } from "../../dist/services/bus/local.js";
import { FileLog } from "../../dist/services/log/file-log.js";
import { Orchestrator } from "../../dist/services/orchestrator/orchestrator.js";
import { realClock } from "../../dist/services/system/clock.js";
import { startWorker } from "../../dist/services/worker/worker.js";
import { NO_EVENTS, seal } from "../../dist/src/events/chain.js";
import { SUBJECTS, auditJobSchema, phaseJobSchema } from "../../dist/src/protocol/messages.js";
import { getTask } from "../../dist/src/state/state.js";
import { range, timed } from "./temporary-project.js";

const idOf = (value) => createHash("sha1").update(String(value)).digest("hex");

/** The first event of a real run, with a longer plan: sixteen chains, side by side. */
async function firstEvent(project, length) {
  await project.run({ tasks: [{ id: "t", run: "echo >t", gate: "true" }] }, { concurrency: 16 });
  const { type, data } = JSON.parse(fs.readFileSync(project.log, "utf8").split("\n")[0]);
  const [template] = data.plan.tasks;
  data.plan.tasks = range(length).map((index) => ({
    ...template,
    id: `t${index}`,
    needs: index < 16 ? [] : [`t${index - 16}`],
    files: [`src/${index}.js`],
  }));
  return { type, data };
}

function startWorkers(ports, calls, baseTree) {
  async function execute({ id, task }, link) {
    const action = { tool: "Edit", file_path: task.files[0], parameters: "" };
    for (let count = 0; count < calls; count++) await link.call({ kind: "action", action, checkout: "/" });
    const lists = { files_modified: task.files, files_created: [], concerns: [] };
    const report = { status: "PASS", summary: "", ...lists, validation: { command: "true", output: "ok" } };
    return { kind: "phase", account: "default", outcome: { kind: "report", report }, work: idOf(id) };
  }
  // These trees and commits are made up, and each is named after the last work in it.
  async function audit({ kind, head, ahead, work, task }) {
    const passed = { findings: [], evidence: [] };
    if (kind === "validation") return { kind, ...passed };
    const trees = { parent_tree: ahead.at(-1) ?? baseTree(head), tree: work };
    return { kind, inspection: { ...trees, paths: task.files, rerun: false, ...passed } };
  }
  ports.bus.serve(SUBJECTS.judge, () => ({ findings: [] }));
  return [
    startWorker({ ...ports, name: "executor" }, "executor", phaseJobSchema, execute),
    startWorker({ ...ports, name: "auditor" }, "auditor", auditJobSchema, audit),
  ];
}

/** Stores a long run in the repository as r1, and returns its events and the milliseconds that they took. */
export async function longRun(project, tasks, callsPerTask) {
  const first = await firstEvent(project, tasks);
  const log = new FileLog(project.log, 0);
  const [sealed] = seal("r1", NO_EVENTS, [first], Date.now());
  await log.append([sealed]);

  const ports = { bus: new LocalBus(), clock: realClock };
  const workers = startWorkers(ports, callsPerTask, (head) => (head === first.data.base ? first.data.tree : head));
  const ownWork = async (state, { task }) => ({ kind: "landed", commit: getTask(state, task).attempt.work });
  const orchestrator = new Orchestrator(evolve(undefined, sealed.event), { ...ports, log, ownWork });
  const ms = await timed(() => orchestrator.run({ first: [{ type: "tick" }], survivors: false }));
  await Promise.all(workers.map((worker) => worker.close(true)));
  log.close();
  const { phase, seq } = orchestrator.state;
  if (phase !== "done") throw new Error(`The simulated run ended as ${phase}.`);
  return { events: seq, ms };
}
