import {
  type RecordedDecision,
  type WaitingTaskOptions,
  openForDecision,
  submitDecision,
} from "./decisions/record-decision.js";

/** Fails a task that waits for a person. */
export async function rejectTask(options: WaitingTaskOptions & { reason?: string }): Promise<RecordedDecision> {
  const { task, seen, reason } = options;
  const { files, by } = await openForDecision(options);
  return submitDecision(files, { kind: "reject", by, task, seen, reason });
}
