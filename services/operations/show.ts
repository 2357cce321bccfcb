import path from "node:path";
import { describeError } from "../../src/base/errors.js";
import type { Event } from "../../src/events/schema.js";
import { type Artifact, parseArtifacts } from "../../src/model/artifacts.js";
import { collectAttempts, withTexts } from "../../src/projections/attempts.js";
import { type Step, suggestStepsForTask } from "../../src/projections/next-steps.js";
import { buildTaskView } from "../../src/projections/status.js";
import { buildWaitView } from "../../src/projections/waits.js";
import { type TaskState, requireNamedTask } from "../../src/state/state.js";
import { FileBlobs } from "../log/file-blobs.js";
import { loadLog, readEvents } from "../log/read.js";
import type { RecordOptions } from "./options.js";
import { openRecord } from "./records/open.js";

/** An artifact, with the file that holds its content. */
export type StoredArtifact = Artifact & { file?: string };

export interface TaskDetails {
  view: ReturnType<typeof buildTaskView> & {
    waiting: ReturnType<typeof buildWaitView>;
    artifacts: StoredArtifact[];
    history: Awaited<ReturnType<typeof withTexts>>[];
    next: Step[];
  };
  task: TaskState;
}

function* readTaskEvents(log: string, task: string): Generator<Event> {
  for (const event of readEvents(log)) if (event.task === task) yield event;
}

async function readArtifacts(blobs: FileBlobs, list: string | undefined): Promise<StoredArtifact[]> {
  const text = list === undefined ? "[]" : await blobs.get(list).then(String, () => "[]");
  return parseArtifacts(text).map((one) => ({ ...one, file: one.blob && path.join(blobs.folder, one.blob) }));
}

/** Returns a task's state, its attempts, and the commands that a person could type next. */
export async function showTask(options: RecordOptions & { task: string }): Promise<TaskDetails> {
  const { task: id } = options;
  const { files } = await openRecord(options);
  const { state } = loadLog(files.log);
  const task = requireNamedTask(state, id);
  const blobs = new FileBlobs(files.blobs);
  const read = (name: string): Promise<string> => blobs.get(name).then(String, describeError);
  const history = await Promise.all(
    collectAttempts(readTaskEvents(files.log, id)).map((story) => withTexts(story, read)),
  );
  const artifacts = await readArtifacts(blobs, task.attempt?.artifacts);
  const next = suggestStepsForTask(state, task);
  return { view: { ...buildTaskView(task), waiting: buildWaitView(task), artifacts, history, next }, task };
}
