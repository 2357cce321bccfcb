import path from "node:path";
import { messageOf } from "../../src/base/errors.js";
import type { Event } from "../../src/events/schema.js";
import { type Artifact, parseArtifacts } from "../../src/model/artifacts.js";
import { type Step, stepsForTask } from "../../src/projections/next-steps.js";
import { taskView } from "../../src/projections/status.js";
import { storyOf, withTexts } from "../../src/projections/story.js";
import { waitView } from "../../src/projections/waits.js";
import { type TaskState, namedTask } from "../../src/state/state.js";
import { FileBlobs } from "../log/file-blobs.js";
import { loadLog, readEvents } from "../log/read.js";
import type { RecordOptions } from "./options.js";
import { openRecord } from "./records/open.js";

/** An artifact, with the file that holds its content. */
export type StoredArtifact = Artifact & { file?: string };

export interface TaskDetails {
  view: ReturnType<typeof taskView> & {
    waiting: ReturnType<typeof waitView>;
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
  const task = namedTask(state, id);
  const blobs = new FileBlobs(files.blobs);
  const read = (name: string): Promise<string> => blobs.get(name).then(String, messageOf);
  const history = await Promise.all(storyOf(readTaskEvents(files.log, id)).map((story) => withTexts(story, read)));
  const artifacts = await readArtifacts(blobs, task.attempt?.artifacts);
  const next = stepsForTask(state, task);
  return { view: { ...taskView(task), waiting: waitView(task), artifacts, history, next }, task };
}
