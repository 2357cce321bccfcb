import { BadInput } from "../../src/base/errors.js";
import { formatCommand, listFailedTasks } from "../../src/projections/next-steps.js";
import { type RunState, requireNamedTask } from "../../src/state/state.js";
import { warnOfChangedConfig } from "../inputs/changed-config.js";
import { commitChangeAt } from "./decisions/manual-work.js";
import {
  type RecordedDecision,
  type WaitingTaskOptions,
  openForDecision,
  submitDecision,
} from "./decisions/record-decision.js";

export interface RetryOptions extends Omit<WaitingTaskOptions, "task"> {
  task?: string;
  /** More tasks to retry, besides `task`. */
  others?: string[];
  /** Retries every task that has failed or is blocked, in place of named ones. */
  all?: boolean;
  note?: string;
  from?: string;
}

function chooseTasks(state: RunState, { task, others = [], all, from }: RetryOptions): [string, ...string[]] {
  if (from !== undefined && (all || others.length > 0))
    throw new BadInput("--from hands in the work of one task. Name only that task.");
  if (all && task !== undefined) throw new BadInput("Name the tasks or give --all, but not both.");
  if (task !== undefined) return [task, ...others];
  if (!all) throw new BadInput("Name the tasks to retry, or give --all for every task that has failed or is blocked.");
  const [first, ...rest] = listFailedTasks(state).map(({ id }) => id);
  if (first !== undefined) return [first, ...rest];
  throw new BadInput(`No task has failed or is blocked. See where they stand: ${formatCommand(state, "status")}`);
}

/** Gives tasks new attempts. With `from`, the work at that commit is validated in place of an agent's. */
export async function retryTask(options: RetryOptions): Promise<RecordedDecision> {
  const { repository, files, state, by } = await openForDecision(options);
  const [first, ...others] = chooseTasks(state, options);
  const task = requireNamedTask(state, first);
  const change =
    options.from === undefined ? undefined : await commitChangeAt(repository.git, state, task, options.from);
  const from = change && { change, artifacts: task.attempt?.artifacts };
  const { seen, note } = options;
  const recorded = await submitDecision(files, { kind: "retry", by, task: task.id, others, seen, note, from });
  const warning = options.onNotice && (await warnOfChangedConfig(state, { root: repository.root, files }));
  if (warning) options.onNotice?.(warning);
  return recorded;
}
