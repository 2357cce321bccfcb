// Says what a person can do next with a run of this repository.
import { type Advice, adviseOnBranches } from "../../../src/projections/branches.js";
import type { Step } from "../../../src/projections/step-list.js";
import { type RunState, isLive } from "../../../src/state/state.js";
import type { Git } from "../../git/git.js";
import { readStanding } from "../../git/standing.js";

export async function adviseOnRun(git: Git, state: RunState, steps: readonly Step[]): Promise<Advice> {
  const { run, head, started } = state;
  const place = { run, head, base: started.base, from: started.branch, driven: isLive(state) };
  return adviseOnBranches(run, steps, started.conversation ? undefined : await readStanding(git, place));
}
