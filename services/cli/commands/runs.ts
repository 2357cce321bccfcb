import { formatColumns } from "../../../src/base/text/table.js";
import { formatSpending } from "../../../src/projections/amounts.js";
import { type ListedRun, listRuns } from "../../operations/runs.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

function formatRow(run: ListedRun, plan = ""): string[] {
  const date = new Date(run.started);
  const started = `${date.toLocaleDateString("sv")} ${date.toTimeString().slice(0, 5)}`;
  if (run.status === "damaged") return [run.run, run.status, "", started, "", plan];
  const status = run.status === "running" && !run.driven ? "stopped" : run.status;
  return [run.run, status, `${run.tasks.done}/${run.tasks.total}`, started, formatSpending(run.usage), plan];
}

export default async function handleRuns(options: CommonOptions): Promise<void> {
  const { view, planNames } = await listRuns(options);
  printResult(options, view, () =>
    view.runs.length > 0
      ? formatColumns(
          [
            ["RUN", "STATUS", "DONE", "STARTED", "USED", "PLAN"],
            ...view.runs.map((run) => formatRow(run, planNames.get(run.run))),
          ],
          64,
        )
      : "This repository has no run yet. Start one with: countersign run PLAN",
  );
}
