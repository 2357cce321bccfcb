import { present } from "../../src/base/errors.js";
import { attemptOf, taskOf } from "../../src/state/state.js";
import { land } from "../git/branch.js";
import { latestWork } from "../worker/work.js";
import type { Workspace } from "../worker/workspace.js";
import type { OwnWork } from "./dispatcher.js";

/** The jobs that only the orchestrator may do: moving the run branch, and naming kept work. */
export function ownWorkAt(workspace: Workspace): OwnWork {
  return async (state, { id, kind, task = "" }) => {
    if (kind === "land") {
      const approval = present(attemptOf(taskOf(state, task)).approval, "the approving event");
      return { kind: "landed", commit: await land(workspace.repository.git, approval, state.run) };
    }
    const order = present(
      state.keeping.find(({ job }) => job === id),
      "the order to keep work",
    );
    const commit = await latestWork(workspace, state.run, order);
    if (commit !== null) await workspace.publish(order.ref, commit);
    return { kind: "kept", commit };
  };
}
