import { requireNamedTask } from "../../src/state/state.js";
import { commitChangeAt } from "./decisions/manual-work.js";
import {
  type RecordedDecision,
  type WaitingTaskOptions,
  openForDecision,
  submitDecision,
} from "./decisions/record-decision.js";

export interface RetryOptions extends WaitingTaskOptions {
  note?: string;
  from?: string;
}

/** Gives a task new attempts. With `from`, the work at that commit is validated in place of an agent's. */
export async function retryTask(options: RetryOptions): Promise<RecordedDecision> {
  const { repository, files, state, by } = await openForDecision(options);
  const task = requireNamedTask(state, options.task);
  const change =
    options.from === undefined ? undefined : await commitChangeAt(repository.git, state, task, options.from);
  const from = change && { change, artifacts: task.attempt?.artifacts };
  return submitDecision(files, { kind: "retry", by, task: options.task, seen: options.seen, note: options.note, from });
}
