// Finds the run that a plan file already has, so that `run` resumes it.
import fs from "node:fs";
import { BadInput, CannotGoOn } from "../../../src/base/errors.js";
import { quoteForShell } from "../../../src/base/text/escape.js";
import type { Flags } from "../../../src/model/flags.js";
import type { RunState } from "../../../src/state/state.js";
import { toDisplayName, toRootRelative } from "../../config/user-files.js";
import type { Repository } from "../../git/repository.js";
import type { PlanSource } from "../../inputs/plan-files.js";
import { findPlanFile, isPinnedText } from "../../inputs/plan-place.js";
import { loadLog } from "../../log/read.js";
import { type RunFiles, RunStore } from "../../log/store.js";

interface Earlier {
  files: RunFiles;
  state: RunState;
}

function load(store: RunStore, id: string): Earlier {
  const files = store.files(id);
  return { files, state: loadLog(files.log).state };
}

/** Skips a damaged run, because it may belong to another plan. */
function loadIfWhole(store: RunStore, id: string): Earlier | undefined {
  try {
    return load(store, id);
  } catch (error) {
    if (error instanceof CannotGoOn) return undefined;
    throw error;
  }
}

export async function findLatestRunOfPlan(repository: Repository, file: string): Promise<Earlier | undefined> {
  const store = new RunStore(repository.gitDir);
  // The repository can move, and an amendment can name another file, so the one that a run started with is only a hint.
  const ending = JSON.stringify(toRootRelative(repository.root, file) ?? file).slice(1);
  const mentions = (id: string): boolean => fs.readFileSync(store.files(id).log).includes(ending);
  for (const { id, plan } of store.list().reverse()) {
    const run = plan === file ? load(store, id) : plan !== "" && mentions(id) ? loadIfWhole(store, id) : undefined;
    if (run && (await findPlanFile(run.state, repository)) === file) return run;
  }
  return undefined;
}

/**
 * Finds the run with this id, or else the latest run of this plan file. Throws BadInput if the plan is not the run's.
 */
export async function findEarlierRun(
  repository: Repository,
  source: PlanSource,
  id?: string,
): Promise<Earlier | undefined> {
  const store = new RunStore(repository.gitDir);
  const found =
    id === undefined ? await findLatestRunOfPlan(repository, source.file) : store.has(id) ? load(store, id) : undefined;
  if (!found) return undefined;
  const { run } = found.state;
  const name = toDisplayName(source.file);
  const own = await findPlanFile(found.state, repository);
  if (own !== source.file) {
    throw new BadInput(`The run ${run} belongs to another plan, ${toDisplayName(own)}. Choose another --id.`);
  }
  if (!isPinnedText(found.state, source)) {
    throw new BadInput(
      `${name} has changed since the run ${run} started, and a run keeps to the plan it started with.\n` +
        `  countersign amend ${quoteForShell(name)} --run ${run}  # apply the changes to that run\n` +
        `  countersign run ${quoteForShell(name)} --new  # or start again`,
    );
  }
  return found;
}

/** Yields a warning for each flag that a resumed run does not follow. */
export function* listIgnoredFlags(
  { run, started }: RunState,
  flags: Flags,
  { base, config }: { base?: string; config?: string },
): Generator<string> {
  const partial = started.flags.only !== undefined;
  if (partial && flags.only === undefined) {
    yield `the run ${run} keeps the --only that it started with. Add tasks to it with --only TASK, or add --new to start again.`;
  }
  for (const [flag, value] of Object.entries({ ...flags, ...(partial && { only: undefined }) })) {
    if (value === undefined || JSON.stringify(value) === JSON.stringify(started.flags[flag as keyof Flags])) continue;
    const name = flag.replace(/[A-Z]/, "-$&").toLowerCase();
    yield `--${name} is not applied: the run ${run} keeps the flags it started with. Add --new to start again.`;
  }
  if (base !== undefined) yield `--base is not applied: the run ${run} keeps its base. Add --new to start again.`;
  if (config !== undefined) {
    yield `the run ${run} keeps the config that it started with. To read it again: resume --reload`;
  }
}
