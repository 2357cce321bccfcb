import { EXIT } from "../../../src/base/errors.js";
import { quoteForShell } from "../../../src/base/text/escape.js";
import { Problems, formatProblem } from "../../../src/documents/problems.js";
import { formatPlanOverview } from "../../../src/plan/overview.js";
import { type PlanOptions, checkPlanFile } from "../../operations/plan.js";
import type { CommonOptions } from "../define.js";
import { print, printJson, say } from "../output.js";

export default async function handlePlan(options: CommonOptions, file: string): Promise<number> {
  const request = { ...options, plan: file };
  const { view, inputs } = await checkPlanFile(request);
  const { problems } = view;
  if (problems.length > 0) say(inputs ? problems.map(formatProblem).join("\n") : new Problems(problems).message);
  if (options.json) printJson(view);
  else if (inputs)
    print(
      `${formatPlanOverview(inputs.plan, inputs.format)}\n\nNext:\n  countersign run ${formatRunArguments(request)}`,
    );
  return inputs ? EXIT.ok : EXIT.badInput;
}

/** A plan that was saved with `--write` holds the agent and the gate already, so those flags are left out. */
function formatRunArguments({ plan: named, write, agent, gate, config, only = [], allowTbd }: PlanOptions): string {
  const given = Object.entries({ ...(write === undefined && { agent, gate }), config });
  const flags = [...given, ...only.map((task) => ["only", task])].flatMap(([flag, value]) =>
    value ? [`--${flag}`, value] : [],
  );
  return [write ?? named, ...flags, ...(allowTbd ? ["--allow-tbd"] : [])].map(quoteForShell).join(" ");
}
