import type { Event } from "../../src/events/schema.js";
import type { TranscriptEntry, TranscriptLabel } from "../../src/model/transcript.js";
import { describeEvent, isNotable } from "../../src/projections/sentences.js";
import { describeTaskStatus } from "../../src/projections/summary.js";
import { describeWaitReason } from "../../src/projections/wait-reasons.js";
import { type RunState, type TaskPhase, requireNamedTask } from "../../src/state/state.js";
import type { RecordOptions } from "./options.js";
import { followLog } from "./records/follow.js";
import { openRecord } from "./records/open.js";
import { readTranscript } from "./transcript.js";

/** An entry of a transcript, or a step of the task that lies between its phases, such as a verdict. */
export type TailItem =
  (TranscriptEntry & Omit<TranscriptLabel, "task">) | { kind: "event"; seq: number; at: number; text: string };

const ENDINGS: readonly TaskPhase[] = ["done", "failed", "blocked", "skipped"];

/** Calls and questions are left to the transcript. */
function isStep(event: Event): boolean {
  return isNotable(event) && event.type !== "action.audited" && event.type !== "question.answered";
}

/** Yields, in groups of a bounded size, what a task's agent has said and done. It goes on until the task ends or the run stops. */
export async function* tailTask(options: RecordOptions & { task: string }): AsyncGenerator<TailItem[]> {
  const { task } = options;
  const { files } = await openRecord(options);
  const offsets = new Map<number, number>();

  /** Yields the new entries of the jobs that were ordered before this event. */
  function* readEntriesBefore(seq: number): Generator<TailItem[]> {
    for (const { job, attempt, phase } of readTranscript(files, { task, latest: 0, before: 0 }).labels) {
      while (job < seq) {
        const offset = offsets.get(job) ?? 0;
        const { entries, next } = readTranscript(files, { task, job, offset });
        if (next <= offset) break;
        offsets.set(job, next);
        yield entries.map((entry) => ({ ...entry, job, attempt, phase }));
      }
    }
  }

  let state: RunState | undefined;
  let toldReason: string | undefined;
  for await (const transitions of followLog(files, options.onNotice)) {
    for (const { event, after } of transitions) {
      state = after;
      if (event.task !== task || !isStep(event)) continue;
      yield* readEntriesBefore(event.seq);
      yield [{ kind: "event", seq: event.seq, at: Date.parse(event.at), text: describeEvent(event) }];
    }
    if (!state) return;
    const current = requireNamedTask(state, task);
    const reason =
      current.attempts > 0 || current.heldUpBy !== undefined
        ? undefined
        : (describeWaitReason(state, current) ?? describeTaskStatus(current));
    if (reason && reason !== toldReason) options.onNotice?.(`${task} has not started: ${reason}`);
    toldReason = reason;
    yield* readEntriesBefore(state.seq + 1);
    if (ENDINGS.includes(current.phase)) return;
  }
}
