import { BadInput } from "../../../src/base/errors.js";
import { some } from "../../../src/base/text/clip.js";
import { waitText } from "../../../src/projections/waits.js";
import type { ManualWork } from "../../../src/protocol/decision.js";
import { type TaskState, namedTask } from "../../../src/state/state.js";
import { collectArtifacts } from "../../checkouts/artifacts.js";
import { FileBlobs } from "../../log/file-blobs.js";
import { changeAt, uncommittedChange } from "../../operations/manual-work.js";
import { learnSecrets } from "../../secrets/load.js";
import { type Deciding, openForDecision, record } from "../deciding.js";
import type { RunOptions } from "../define.js";
import { say } from "../output.js";

interface Options extends RunOptions {
  done?: boolean;
  from?: string;
}

export default async function approve(options: Options, id: string): Promise<void> {
  if (options.from !== undefined && !options.done)
    throw new BadInput("approve reads --from only with --done. Add that.");
  const deciding = await openForDecision(options);
  const task = namedTask(deciding.state, id);
  const done = options.done ? await outcomeOf(deciding, task, options.from) : undefined;
  const covered = done ? "" : waitText({ ...task, phase: "cleared" });
  // Should the task begin another wait in the meantime, what is printed here is not what would be approved.
  const seen = task.waiting?.seq ?? 0;
  await record(options, deciding, { kind: "approve", by: deciding.by, task: id, seen, done }, covered);
}

/** What the person's own execution left behind. */
async function outcomeOf(
  { repository: { git, root }, files, state }: Deciding,
  task: TaskState,
  from?: string,
): Promise<ManualWork> {
  if (task.waiting?.on !== "launch" && task.waiting?.on !== "proposal") return {};
  await learnSecrets(state.settings, root);
  const artifacts = await collectArtifacts(git, task.spec.artifacts, new FileBlobs(files.blobs));
  if (artifacts !== undefined) say("taking the task's artifacts from your checkout");
  if (from !== undefined) return { artifacts, change: await changeAt(git, state, task, from) };
  const found = await uncommittedChange(git, state, task);
  if (found) say(`taking from your checkout: ${some(found.paths)}`);
  else if (!task.spec.files && !task.spec.allow_empty) {
    say(
      `warning: the task declares no files, so no change is taken from your checkout. If its gate needs one, this attempt will fail. Then commit the change, and add --from REF to approve --done or to retry.`,
    );
  }
  return { artifacts, change: found?.change };
}
