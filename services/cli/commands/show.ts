import { quoteForShell } from "../../../src/base/text/escape.js";
import { formatCommandWith } from "../../../src/projections/next-steps.js";
import { formatTaskOnScreen, formatWholeTask } from "../../../src/projections/show/task.js";
import { type ShowOptions, showTask } from "../../operations/show.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

/** A pipe, or a terminal that does not know its size, gets a screen of this size. */
const USUAL_SCREEN = { rows: 40, columns: 120 };

export default async function handleShow(options: CommonOptions & ShowOptions, task: string): Promise<void> {
  const { view, shown } = await showTask({ ...options, task });
  const { rows, columns } = process.stdout;
  const screen = rows && columns ? { rows: rows - 1, columns: Math.max(40, columns) } : USUAL_SCREEN;
  const flags = options.log === undefined ? "--full" : `--full --log ${quoteForShell(options.log)}`;
  const fullStep = { command: formatCommandWith(shown.state, "show", task, flags), why: "see all of every attempt" };
  printResult(options, view, () =>
    options.full ? formatWholeTask(shown) : formatTaskOnScreen(shown, screen, fullStep),
  );
}
