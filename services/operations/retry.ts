import { requireNamedTask } from "../../src/state/state.js";
import { warnOfChangedConfig } from "../inputs/changed-config.js";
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
  const { seen, note } = options;
  const recorded = await submitDecision(files, { kind: "retry", by, task: task.id, seen, note, from });
  const warning = options.onNotice && (await warnOfChangedConfig(state, { root: repository.root, files }));
  if (warning) options.onNotice?.(warning);
  return recorded;
}
