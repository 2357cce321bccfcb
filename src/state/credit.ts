// Says who made a task's work and what they said of it, also when that happened in another run.
import type { Credit } from "../events/parts.js";
import { type RunState, type TaskState, listTasks } from "./state.js";
import { formatModel } from "./usage.js";

export function getCredit({ attempt, credit, spec, spending, findings }: TaskState): Credit {
  const warnings = findings.filter(({ severity }) => severity === "warn");
  const origin = attempt?.supplied?.origin;
  if (credit && (!attempt || origin === "fork" || (origin === "person" && credit.adopted)))
    return { ...credit, warnings: [...credit.warnings, ...warnings] };
  return {
    agent: attempt ? attempt.agent : spec.agent,
    supplied: origin,
    models: [...new Set(spending.filter(({ model }) => model !== undefined).map(formatModel))],
    summary: attempt?.report?.summary ?? "",
    concerns: attempt?.report?.concerns ?? [],
    warnings,
  };
}

/** Lists the tasks whose work had landed in the run that this one was forked from, and has not landed here. */
export function listUnlandedCarriedTasks(state: RunState): TaskState[] {
  return listTasks(state).filter(
    ({ credit, phase, commit, spec }) => credit && phase !== "done" && commit === null && !spec.omitted,
  );
}

/** Lists the last commit of each series that `adopt` took in, here or in a run that this one was forked from. */
export function listAdoptedCommits(state: RunState): string[] {
  return listTasks(state).flatMap(({ credit }) => credit?.adopted?.commit ?? []);
}
