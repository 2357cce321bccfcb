// Reads the plan, the config and the policies from the user's files, and gathers all their problems.
import { BUILT_IN_AGENTS } from "../../src/agents/index.js";
import { listKnownAgents } from "../../src/config/agents.js";
import { warnOfNoBreakSpaces } from "../../src/config/command-spaces.js";
import { type Problem, Problems, selectErrors } from "../../src/documents/problems.js";
import type { Flags } from "../../src/model/flags.js";
import type { Settings } from "../../src/model/settings.js";
import { type ReadPlan, readPlan } from "../../src/plan/read.js";
import { checkReadiness } from "../../src/plan/readiness.js";
import { type Resolved, resolvePlan } from "../../src/plan/resolve.js";
import { loadConfig } from "../config/config-file.js";
import { toDisplayName } from "../config/user-files.js";
import { findProgram } from "../system/environment.js";
import { gatherExtras } from "./extras.js";
import { warnOfUncountedBudget } from "./limits.js";
import { type PlanSource, locatePlan } from "./plan-files.js";
import { detectProjectCommands } from "./project-commands.js";
import { refuseSecretsIn } from "./readiness.js";
import { loadRulebook } from "./rulebook.js";
import { deriveSettings } from "./settings.js";
import { gatherSkills } from "./skills.js";
import { findMissingInputs, listInputNames } from "./task-inputs.js";

export { type PlanSource, readPlanSource } from "./plan-files.js";

export interface InputOptions {
  /** The repository's root, or the current folder when there is none. */
  root: string;
  config?: string;
  flags: Flags;
  agentOptional?: boolean;
}

export interface RunInputs extends Resolved {
  format: string;
  read: ReadPlan;
  settings: Settings;
  /** The policies that `settings` names as blobs. Store them before the event that holds it (I1). */
  bundles: string[];
}

export function listInstalledAgents(): string[] {
  return BUILT_IN_AGENTS.filter((name) => findProgram(name) !== undefined);
}

/** Throws Problems only when there is too little to go on with; otherwise the problems are in the result. */
export async function gatherInputs(
  source: PlanSource,
  { root, config, flags, agentOptional }: InputOptions,
): Promise<RunInputs> {
  const loaded = await loadConfig(root, config);
  const { rulebook, bundles, problems: ruleProblems } = await loadRulebook(loaded, root, source.file);
  const { extras, problems: extraProblems } = await gatherExtras(loaded, root);
  const problems = [...loaded.problems, ...warnOfNoBreakSpaces(loaded.document), ...ruleProblems, ...extraProblems];
  const name = source.name ?? toDisplayName(source.file);
  let read;
  try {
    read = readPlan(
      name,
      source.text,
      { ...locatePlan(source, root), agents: listKnownAgents(loaded.config) },
      source.format,
    );
  } catch (error) {
    throw error instanceof Problems ? new Problems([...problems, ...error.problems]) : error;
  }
  const isGateGiven =
    (flags.gate ?? read.plan.defaults?.gate) !== undefined || read.plan.tasks.every(({ gate }) => gate);
  const around = {
    flags,
    config: loaded.config,
    installed: listInstalledAgents(),
    likelyGate: isGateGiven ? undefined : (await detectProjectCommands(root)).test,
    agentOptional,
  };
  const resolved = resolvePlan(read, around);
  const settings = { ...deriveSettings(loaded, flags, rulebook), ...extras };
  settings.hidden?.push(source.file, ...(flags.ledger === undefined ? [] : [flags.ledger]));
  const { tasks } = resolved.plan;
  settings.inputs = listInputNames(tasks, root);
  const ready = checkReadiness(tasks, read, flags.allowTbd);
  resolved.plan.assumed.push(...ready.assumed);
  const found = gatherSkills(tasks, read, { root, planFile: source.file, lenient: agentOptional });
  resolved.plan.skills = found.skills;
  if (!agentOptional) {
    refuseSecretsIn({
      [name]: source.text,
      "The config": settings,
      "A policy": bundles,
      "A flag, a default or a skill": [flags, resolved.plan],
    });
  }
  problems.push(
    ...findMissingInputs(tasks, read.document, root).slice(0, 1000),
    ...found.problems,
    ...warnOfUncountedBudget(tasks, settings),
  );
  return {
    ...resolved,
    format: read.format,
    read,
    settings,
    bundles,
    problems: [...problems, ...resolved.problems, ...ready.problems],
  };
}

/** Throws if there is an error among the problems. Returns the warnings. */
export function requireNoErrors(problems: readonly Problem[]): readonly Problem[] {
  if (selectErrors(problems).length > 0) throw new Problems(problems);
  return problems;
}
