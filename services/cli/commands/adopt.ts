import { EXIT } from "../../../src/base/errors.js";
import { formatAudit } from "../../../src/projections/audit.js";
import { formatSteps } from "../../../src/projections/step-list.js";
import { formatSummary } from "../../../src/projections/summary.js";
import { adoptCommits } from "../../operations/adopt.js";
import type { CommonOptions } from "../define.js";
import { runInterruptibly } from "../interrupts.js";
import { printResult } from "../output.js";

export default function handleAdopt(options: CommonOptions): Promise<number> {
  return runInterruptibly(async (signal) => {
    const { view, state } = await adoptCommits({ ...options, signal });
    const approved = view.status === "approved";
    const isEmpty = approved && view.paths.length === 0;
    const verdict = isEmpty ? "The commits make no change of their own." : formatAudit(view).trimEnd();
    printResult(
      options,
      view,
      () =>
        `${verdict}\n\n${approved ? formatSummary(state, { driven: false, next: view.next }) : formatSteps(view.next)}`,
    );
    return approved ? EXIT.ok : EXIT.gaps;
  });
}
