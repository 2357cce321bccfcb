import fs from "node:fs";
import path from "node:path";
import { stringify } from "yaml";
import { BadInput } from "../../src/base/errors.js";
import { computeSha256 } from "../../src/base/hash.js";
import { pathPattern } from "../../src/config/plan-schema.js";
import { buildOneTaskPlan } from "../../src/plan/goals/goal.js";
import { toCanonicalPath } from "../config/user-files.js";
import { openRepository, resolveCommit } from "../git/repository.js";
import { RunStore } from "../log/store.js";
import { writeDurably } from "../system/durable.js";
import { locateGoalFile } from "./goals/goal-files.js";
import { type GateOptions, settleCommands } from "./goals/offer-gate.js";
import { type GoalOptions, readGoal } from "./goals/read-goal.js";
import { type RunPlanOptions, runPlanSource } from "./run.js";
import type { DrivenRun } from "./running/drive.js";

export interface DoOptions extends Omit<RunPlanOptions, "plan">, GoalOptions, GateOptions {
  files?: string[];
}

/** Runs a goal as one task. The same goal resumes its run, unless the commit, gate, setup or agent differs. */
export async function doGoal(options: DoOptions): Promise<DrivenRun> {
  for (const pattern of options.files ?? []) {
    const [fault] = pathPattern.safeParse(pattern).error?.issues ?? [];
    if (fault) throw new BadInput(`--files ${fault.message}`);
  }
  const repository = await openRepository(options.cwd);
  const goal = await readGoal(options, repository);
  const commands = await settleCommands(options, repository.root);
  const text = stringify(buildOneTaskPlan(goal, options.files), { lineWidth: 0 });
  const base = await resolveCommit(repository.git, options.base ?? "HEAD");
  const store = new RunStore(toCanonicalPath(repository.gitDir));
  const identity = JSON.stringify([base, text, commands.gate, commands.setup, options.agent]);
  const file = locateGoalFile(store, `${computeSha256(identity).slice(0, 12)}.yaml`);

  function onCreated(): void {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    writeDurably(file, text);
  }

  return runPlanSource({ ...options, ...commands, onCreated }, repository, { file, text });
}
