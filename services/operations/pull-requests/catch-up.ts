// Validates a run's landed work again on its target branch, in a fork that calls no agent.
import { shortenHash } from "../../../src/base/text/clip.js";
import { listUnlandedCarriedTasks } from "../../../src/state/credit.js";
import { type RunState, isLive } from "../../../src/state/state.js";
import { isBranchFree } from "../../git/branch.js";
import { readCommit } from "../../git/objects.js";
import type { Repository } from "../../git/repository.js";
import { loadLog } from "../../log/read.js";
import type { RunStore } from "../../log/store.js";
import { identifyPerson } from "../decisions/send-decision.js";
import { createFork, readPast } from "../forks/create-fork.js";
import { ignoreNotice } from "../options.js";
import { type DriveOptions, driveUntilStopped } from "../running/drive.js";

/** Resolves to the fork, once it has ended or waits. A fork that has already passed is used again. */
export async function catchUp(
  options: DriveOptions,
  { repository, store, state }: { repository: Repository; store: RunStore; state: RunState },
  onto: string,
): Promise<RunState> {
  const { git } = repository;
  const stem = `${state.run.replace(/-on-[\da-f]{7}(-\d+)?$/, "").slice(0, 48)}-on-${shortenHash(onto)}`;
  let id = stem;
  for (let number = 2; store.has(id) || !(await isBranchFree(git, id)); id = `${stem}-${number++}`) {
    const earlier = store.has(id) ? loadLog(store.files(id).log).state : undefined;
    const isSame = earlier?.forked?.from === state.run && earlier.forked.seq === state.seq;
    if (isSame && !hasFailed(earlier)) return earlier;
  }
  const past = readPast(store.files(state.run), state.seq);
  const fork = { git, store, id, past, onto: await readCommit(git, onto), texts: [], paused: true };
  await createFork({ ...fork, by: await identifyPerson(repository), now: Date.now() });
  (options.onNotice ?? ignoreNotice)(`run ${id}: validating the landed work again, with no agent`);
  return (await driveUntilStopped(options, { repository, files: store.files(id) })).state;
}

function hasFailed(fork: RunState): boolean {
  return isLive(fork) || fork.phase === "halted" || hasLostWork(fork);
}

/** Whether something that held in the run that this one was forked from does not hold on the new base. */
export function hasLostWork(state: RunState): boolean {
  const { forked, validation, criteria } = state;
  if (!forked) return false;
  const isWorse = forked.validated === true && (validation.status === "failed" || criteria.findings.length > 0);
  return isWorse || listUnlandedCarriedTasks(state).length > 0;
}
