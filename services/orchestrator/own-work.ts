import { present } from "../../src/base/errors.js";
import { attemptOf, taskOf } from "../../src/state/state.js";
import { land } from "../git/branch.js";
import { latestWork } from "../worker/work.js";
import type { Site } from "../worker/workspace.js";
import type { OwnWork } from "./dispatcher.js";

/** The jobs that only the orchestrator may do: moving the run branch, and naming kept work. */
export function ownWorkAt(site: Site): OwnWork {
  return async (state, { id, kind, task = "" }) => {
    if (kind === "land") {
      const approval = present(attemptOf(taskOf(state, task)).approval, "the approving event");
      return { kind: "landed", commit: await land(site.repository.git, approval, state.run) };
    }
    const order = present(
      state.keeping.find(({ job }) => job === id),
      "the order to keep work",
    );
    const commit = await latestWork(site, state.run, order);
    if (commit !== null) await site.publish(order.ref, commit);
    return { kind: "kept", commit };
  };
}
