import {
  type RecordedDecision,
  type TaskOptions,
  openForDecision,
  submitDecision,
} from "./decisions/record-decision.js";

/** Passes a message to a task's agent. */
export async function tellTask(options: TaskOptions & { text: string }): Promise<RecordedDecision> {
  const { files, by } = await openForDecision(options);
  return submitDecision(files, { kind: "tell", by, task: options.task, text: options.text });
}
