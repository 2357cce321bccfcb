import { BadInput } from "../../src/base/errors.js";
import { listSome } from "../../src/base/text/clip.js";
import type { ManualWork } from "../../src/protocol/decision.js";
import { type TaskState, requireNamedTask } from "../../src/state/state.js";
import { collectArtifacts } from "../checkouts/artifacts.js";
import { FileBlobs } from "../log/file-blobs.js";
import { learnSecrets } from "../secrets/load.js";
import { commitChangeAt, commitWorkingChange } from "./decisions/manual-work.js";
import {
  type DecisionTarget,
  type RecordedDecision,
  type WaitingTaskOptions,
  openForDecision,
  submitDecision,
} from "./decisions/record-decision.js";
import { ignoreNotice } from "./options.js";

export interface ApproveOptions extends WaitingTaskOptions {
  done?: boolean;
  from?: string;
}

/** Approves what a task waits for. `approved` is the task as it was, unless the person did the work themselves. */
export async function approveTask(options: ApproveOptions): Promise<RecordedDecision & { approved?: TaskState }> {
  if (options.from !== undefined && !options.done)
    throw new BadInput("approve reads --from only with --done. Add that.");
  const target = await openForDecision(options);
  const task = requireNamedTask(target.state, options.task);
  const done = options.done ? await collectManualWork(target, task, options) : undefined;
  // If the task begins another wait in the meantime, the approval must not cover that one.
  const seen = options.seen ?? task.waiting?.seq ?? 0;
  const recorded = await submitDecision(target.files, {
    kind: "approve",
    by: target.by,
    task: options.task,
    seen,
    done,
  });
  return { ...recorded, approved: done ? undefined : task };
}

/** Collects the artifacts and the change that the person made by doing the task themselves. */
async function collectManualWork(
  { repository: { git, root }, files, state }: DecisionTarget,
  task: TaskState,
  { from, onNotice: say = ignoreNotice }: ApproveOptions,
): Promise<ManualWork> {
  if (task.waiting?.on !== "launch" && task.waiting?.on !== "proposal") return {};
  await learnSecrets(state.settings, root);
  const artifacts = await collectArtifacts(git, task.spec.artifacts, new FileBlobs(files.blobs));
  if (artifacts !== undefined) say("taking the task's artifacts from your checkout");
  if (from !== undefined) return { artifacts, change: await commitChangeAt(git, state, task, from) };
  const found = await commitWorkingChange(git, state, task);
  if (found) say(`taking from your checkout: ${listSome(found.paths)}`);
  else if (!task.spec.files && !task.spec.allow_empty) {
    say(
      `warning: the task declares no files, so no change is taken from your checkout. If its gate needs one, this attempt will fail. Then commit the change, and add --from REF to approve --done or to retry.`,
    );
  }
  return { artifacts, change: found?.change };
}
