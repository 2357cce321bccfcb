// Finds out before a run starts that a gate cannot start its program. A gate is run on the base only when a look at
// the checkout suggests that, because most gates are slow and are meant to fail there.
import { BadInput } from "../../src/base/errors.js";
import { clip } from "../../src/base/text/clip.js";
import type { Plan, Task } from "../../src/model/task.js";
import { describeCure, maySupply } from "../../src/policies/missing-programs.js";
import { type NeededProgram, listNeededPrograms } from "../../src/shell/needed-programs.js";
import { findMissingProgram } from "../../src/shell/not-found.js";
import type { GateCheckout } from "../auditor/gates.js";
import type { Git } from "../git/git.js";
import { readPackageScripts, readProjectFiles } from "../git/project-files.js";
import { findProgram } from "../system/environment.js";

/** A program that a task's gate may lack, and that no task could supply. */
export interface DoubtedProgram extends NeededProgram {
  task: Task;
}

/** Each costs a process, and the auditor finds any other when it gates the task. */
const MOST_DOUBTS = 20;

export async function listDoubtedPrograms(git: Git, tree: string, plan: Plan): Promise<DoubtedProgram[]> {
  const scripts = await readPackageScripts(git, tree);
  const tasks = plan.tasks.filter(({ omitted }) => !omitted);
  const doubts: DoubtedProgram[] = [];
  const seen = new Set<string>();
  for (const task of tasks) {
    for (const need of listNeededPrograms(task.gate, scripts)) {
      if (seen.has(need.probe)) continue;
      seen.add(need.probe);
      if (need.kind !== "command" || !findProgram(need.name)) doubts.push({ ...need, task });
    }
  }
  if (doubts.length === 0) return [];

  const files = await readProjectFiles(git, tree);
  // A task that names package.json may be meant to replace the script.
  const scriptsMayChange = tasks.some((task) => task.files?.includes("package.json"));
  const mayBeSupplied = (doubt: DoubtedProgram): boolean =>
    (doubt.inScript && scriptsMayChange) ||
    tasks.some((task) => maySupply({ gate: doubt.task.gate, task, setup: plan.setup, ...files }, doubt));
  return doubts.slice(0, MOST_DOUBTS).filter((doubt) => !mayBeSupplied(doubt));
}

/** Throws if one of the programs is missing in a checkout of the base, and its gate fails there for want of it. */
export async function requirePrograms(
  { run }: GateCheckout,
  doubts: readonly DoubtedProgram[],
  setup: string | undefined,
): Promise<void> {
  for (const { task, name, probe } of doubts) {
    if ((await run("probe", probe)).evidence.exit === 0) continue;
    const { evidence, ending } = await run("gate", task.gate);
    const missing = findMissingProgram(evidence.exit, ending.output);
    if (missing?.name !== name) continue;
    throw new BadInput(
      `The gate \`${task.gate}\` of task ${task.id} cannot start ${name} on the base, and no task can supply it:\n` +
        `${clip(ending.output, 2000).trimEnd()}\n${describeCure(missing, setup)} To start anyway, pass --allow-red.`,
    );
  }
}
