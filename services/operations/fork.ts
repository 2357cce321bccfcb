import type { ForkChanges } from "../../machines/orchestrator/decide/forks.js";
import { BadInput } from "../../src/base/errors.js";
import { formatProblem } from "../../src/documents/problems.js";
import { type RunView, buildRunView } from "../../src/projections/status.js";
import type { RunState } from "../../src/state/state.js";
import type { Git } from "../git/git.js";
import { readCommit } from "../git/objects.js";
import { findBranchRef } from "../git/remotes.js";
import { resolveCommit } from "../git/repository.js";
import { readPlanSource } from "../inputs/plan-files.js";
import { describePinnedSource, readAsRunDoes } from "../inputs/plan-place.js";
import { rereadInputs } from "../inputs/reread.js";
import { identifyPerson } from "./decisions/send-decision.js";
import { type ForkRequest, type Past, createFork, readPast } from "./forks/create-fork.js";
import { type RunOptions, ignoreNotice, resolveOption } from "./options.js";
import { openPlannedRun } from "./records/open.js";

export interface ForkOptions extends RunOptions {
  id: string;
  at?: number;
  onto?: string;
  config?: string;
  plan?: string;
}

/** Makes a new run from an event of another run, or from its landed work on a new base. */
export async function forkRun(options: ForkOptions): Promise<{ view: RunView; state: RunState }> {
  const { id, at } = options;
  if ((at === undefined) === (options.onto === undefined)) {
    throw new BadInput("Give --at SEQ to go on from an event, or --onto REF to move to a new base, and not both.");
  }
  const { repository, store, files } = await openPlannedRun(options);
  const { git, root } = repository;
  const past = readPast(files, at);
  const onto = options.onto === undefined ? undefined : await readNewBase(git, options.onto);
  const changes = await readChanges(options, root, past);
  const by = await identifyPerson(repository);
  const state = await createFork({ git, store, id, past, onto, by, now: Date.now(), ...changes });
  return { view: buildRunView(state, store.files(id).log), state };
}

async function readNewBase(git: Git, ref: string): Promise<ForkRequest["onto"]> {
  const commit = await resolveCommit(git, ref);
  if (commit === undefined) throw new BadInput(`--onto ${ref} is no commit. Name a branch, a tag or a commit.`);
  return { ...(await readCommit(git, commit)), branch: await findBranchRef(git, ref) };
}

/** Reads the config and the plan that the fork is to use instead of the first run's. */
async function readChanges(
  options: ForkOptions,
  root: string,
  { files, state }: Past,
): Promise<ForkChanges & { texts: string[] }> {
  const { cwd, onNotice: say = ignoreNotice } = options;
  const [config, named] = [resolveOption(cwd, options.config), resolveOption(cwd, options.plan)];
  const changes: ForkChanges = {};
  const texts: string[] = [];
  if (config !== undefined) {
    const { plan, settings, bundles } = await rereadInputs(state, { root, files, config });
    changes.reload = { plan, settings };
    texts.push(...bundles);
  }
  if (named !== undefined) {
    const source = readAsRunDoes(state, readPlanSource(named));
    const { plan, format, problems } = await rereadInputs(state, { root, files, source, config });
    for (const warning of problems) say(formatProblem(warning));
    changes.amend = { source: describePinnedSource(source, format, root), plan };
    texts.push(source.text);
  }
  return { ...changes, texts };
}
