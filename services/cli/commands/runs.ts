import { messageOf } from "../../../src/base/errors.js";
import { columnsText } from "../../../src/base/text/table.js";
import { spentText } from "../../../src/projections/amounts.js";
import { type RunStatus, runStatus } from "../../../src/projections/status.js";
import { type TaskCounts, countTasksByStatus } from "../../../src/projections/task-counts.js";
import { type RunState, isLive } from "../../../src/state/state.js";
import { displayName } from "../../config/user-files.js";
import { openRepository } from "../../git/repository.js";
import { loadLog } from "../../log/read.js";
import { type IndexEntry, RunStore } from "../../log/store.js";
import { isDriven } from "../../nats/folder.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

type Listed = { run: string; plan: string; started: string } & (
  | { status: RunStatus; driven: boolean; tasks: TaskCounts; usage: RunState["usage"] }
  | { status: "damaged"; error: string }
);

function listed(store: RunStore, { id, plan, at }: IndexEntry): Listed {
  const about = { run: id, plan, started: at };
  try {
    const files = store.files(id);
    const { state } = loadLog(files.log);
    const driven = isLive(state) && isDriven(files);
    return { ...about, status: runStatus(state), driven, tasks: countTasksByStatus(state), usage: state.usage };
  } catch (error) {
    return { ...about, status: "damaged", error: messageOf(error) };
  }
}

function rowOf(run: Listed): string[] {
  const date = new Date(run.started);
  const started = `${date.toLocaleDateString("sv")} ${date.toTimeString().slice(0, 5)}`;
  const plan = run.plan && displayName(run.plan);
  if (run.status === "damaged") return [run.run, run.status, "", started, "", plan];
  const status = run.status === "running" && !run.driven ? "stopped" : run.status;
  return [run.run, status, `${run.tasks.done}/${run.tasks.total}`, started, spentText(run.usage), plan];
}

export default async function runs(options: CommonOptions): Promise<void> {
  const store = new RunStore((await openRepository(process.cwd())).gitDir);
  const all = store
    .list()
    .map((entry) => listed(store, entry))
    .reverse();
  printResult(
    options,
    () => ({ runs: all }),
    () =>
      all.length > 0
        ? columnsText([["RUN", "STATUS", "DONE", "STARTED", "USED", "PLAN"], ...all.map(rowOf)], 64)
        : "This repository has no run yet. Start one with: countersign run PLAN",
  );
}
