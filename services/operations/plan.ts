import fs from "node:fs";
import path from "node:path";
import { BadInput, describeError, getErrorCode } from "../../src/base/errors.js";
import { type Problem, Problems, selectErrors } from "../../src/documents/problems.js";
import type { Flags } from "../../src/model/flags.js";
import type { Plan } from "../../src/model/task.js";
import { groupIntoWaves } from "../../src/plan/graph.js";
import { formatNativeJson, formatNativeYaml } from "../../src/plan/write.js";
import { findRepository } from "../git/repository.js";
import { type RunInputs, gatherInputs } from "../inputs/inputs.js";
import { readPlanSource } from "../inputs/plan-files.js";
import { type OperationOptions, resolveOption } from "./options.js";

export interface PlanOptions extends OperationOptions, Pick<Flags, "agent" | "gate" | "only" | "allowTbd"> {
  plan: string;
  config?: string;
  write?: string;
}

export interface CheckedPlan {
  view: {
    format: string | null;
    name: string | null;
    tasks: Plan["tasks"];
    problems: readonly Problem[];
    waves: ReturnType<typeof groupIntoWaves>;
    decisions: Plan["decisions"];
    assumptions: Plan["assumptions"];
    validation: Plan["validation"] | null;
  };
  /** This is absent if the plan or the config has an error. */
  inputs?: RunInputs;
}

/** Checks a plan, with no repository and no agent. The plan's errors are part of the result, and are not thrown. */
export async function checkPlanFile(options: PlanOptions): Promise<CheckedPlan> {
  const { cwd, write } = options;
  const root = (await findRepository(cwd))?.root ?? cwd;
  let inputs: RunInputs | undefined;
  let problems: readonly Problem[];
  try {
    const flags = { agent: options.agent, gate: options.gate, only: options.only, allowTbd: options.allowTbd };
    const source = readPlanSource(path.resolve(cwd, options.plan));
    inputs = await gatherInputs(source, {
      root,
      config: resolveOption(cwd, options.config),
      flags,
      agentOptional: true,
    });
    ({ problems } = inputs);
  } catch (error) {
    if (!(error instanceof Problems)) throw error;
    ({ problems } = error);
  }
  const sound = selectErrors(problems).length === 0;
  if (inputs && sound && write !== undefined)
    savePlan(cwd, write, (/\.json$/i.test(write) ? formatNativeJson : formatNativeYaml)(inputs));
  const view = {
    format: inputs?.format ?? null,
    name: inputs?.plan.name ?? null,
    tasks: inputs?.plan.tasks ?? [],
    problems,
    waves: groupIntoWaves(inputs?.plan.tasks.filter(({ omitted }) => omitted === undefined) ?? []),
    decisions: inputs?.plan.decisions ?? [],
    assumptions: inputs ? [...inputs.plan.assumptions, ...inputs.plan.assumed] : [],
    validation: inputs?.plan.validation ?? null,
  };
  return { view, inputs: sound ? inputs : undefined };
}

export function savePlan(cwd: string, file: string, text: string): void {
  try {
    fs.writeFileSync(path.resolve(cwd, file), text, { flag: "wx" });
  } catch (error) {
    const cause = getErrorCode(error) === "EEXIST" ? "it exists, and is not overwritten" : describeError(error);
    throw new BadInput(`--write ${file}: ${cause}. Name another file.`);
  }
}
