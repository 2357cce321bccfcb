import { EXIT } from "../../../src/base/errors.js";
import { quoteForShell, toOneLine } from "../../../src/base/text/escape.js";
import { describeWaiver, formatWaiverField } from "../../../src/plan/goals/drafted.js";
import { formatPlanOverview } from "../../../src/plan/overview.js";
import { formatSpending } from "../../../src/projections/amounts.js";
import { type DraftOptions, draftPlan } from "../../operations/draft.js";
import { confirm } from "../confirm.js";
import type { CommonOptions } from "../define.js";
import { runInterruptibly } from "../interrupts.js";
import { print, printJson, say } from "../output.js";

export default function handleDraft(options: CommonOptions & DraftOptions, goal?: string): Promise<number> {
  return runInterruptibly(async (signal) => {
    const { view, plan } = await draftPlan({ ...options, goal, signal, confirm: (text) => confirm(text, signal) });
    const spent = formatSpending(view.usage);
    if (spent) say(`the draft took ${spent}`);
    for (const problem of view.problems) say(`${plan ? "warning" : "problem"}: ${toOneLine(problem, 1000)}`);
    if (!plan)
      say(
        "The agent gave no sound plan, so nothing was written. Mend the problems above, say the goal more exactly, or pass another --agent.",
      );

    const file = quoteForShell(options.write);
    const asked = view.waivers.map((waiver) => `  ${describeWaiver(waiver)}: ${formatWaiverField(waiver)}`);
    const waivers = asked.length > 0 ? [`Not granted, but left as comments in ${file}:\n${asked.join("\n")}`] : [];
    if (options.json) {
      if (plan) waivers.forEach(say);
      printJson(view);
    } else if (plan) {
      const config = options.config === undefined ? "" : ` --config ${quoteForShell(options.config)}`;
      const next = `Next: read ${file}, then\n  countersign run ${file}${config}`;
      print([formatPlanOverview(plan, "native"), ...waivers, next].join("\n\n"));
    }
    return plan ? EXIT.ok : EXIT.gaps;
  });
}
