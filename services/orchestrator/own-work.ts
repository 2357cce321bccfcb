import { requireDefined } from "../../src/base/errors.js";
import { getAttempt, getTask } from "../../src/state/state.js";
import { land } from "../git/branch.js";
import { findLatestWork } from "../worker/saved-work.js";
import type { Workspace } from "../worker/workspace.js";
import type { OwnWork } from "./dispatcher.js";

/** Only the orchestrator may do these jobs: moving the run branch, and putting kept work under a ref. */
export function createOwnWork(workspace: Workspace): OwnWork {
  return async (state, { id, kind, task = "" }) => {
    if (kind === "land") {
      const approval = requireDefined(getAttempt(getTask(state, task)).approval, "the approving event");
      return { kind: "landed", commit: await land(workspace.repository.git, approval, state.run) };
    }
    const order = requireDefined(
      state.keeping.find(({ job }) => job === id),
      "the order to keep work",
    );
    const commit = await findLatestWork(workspace, state.run, order);
    if (commit !== null) await workspace.publish(order.ref, commit);
    return { kind: "kept", commit };
  };
}
