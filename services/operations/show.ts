import path from "node:path";
import * as z from "zod";
import { describeError } from "../../src/base/errors.js";
import type { Event } from "../../src/events/schema.js";
import { parseArtifacts } from "../../src/model/artifacts.js";
import { type NamedTest, testRunSchema } from "../../src/model/named-tests.js";
import type { TranscriptEntry } from "../../src/model/transcript.js";
import { type AttemptHistory, collectAttempts, withTexts } from "../../src/projections/attempts.js";
import { suggestStepsForTask } from "../../src/projections/next-steps.js";
import { type ShownAttempt, selectFailedChecks } from "../../src/projections/show/sections.js";
import type { ShownTask, StoredArtifact } from "../../src/projections/show/task.js";
import { type TaskView, buildTaskView } from "../../src/projections/status.js";
import { type WaitView, buildWaitView } from "../../src/projections/waits.js";
import { listNewFailures } from "../../src/runners/known-failures.js";
import { type RunState, isLive, requireNamedTask } from "../../src/state/state.js";
import { FileBlobs } from "../log/file-blobs.js";
import { loadLog, readEvents } from "../log/read.js";
import type { RunFiles } from "../log/store.js";
import { isDriven } from "../nats/cluster-files.js";
import type { RecordOptions } from "./options.js";
import { readPatchOfWork } from "./records/attempt-patch.js";
import { openRecord } from "./records/open.js";
import { readTranscript } from "./transcript.js";

export interface ShowOptions extends RecordOptions {
  task: string;
  /** Reads every transcript whole. */
  full?: boolean;
}

export interface TaskDetails {
  view: TaskView & { waiting?: WaitView } & Pick<ShownTask, "artifacts" | "history" | "next">;
  shown: ShownTask;
}

const LAST_ENTRIES = 50;

function* readTaskEvents(log: string, task: string): Generator<Event> {
  for (const event of readEvents(log)) if (event.task === task) yield event;
}

/** Reads a blob that holds a JSON list. A blob that is missing counts as an empty list. */
async function readList(blobs: FileBlobs, name: string | undefined): Promise<string> {
  return name === undefined ? "[]" : blobs.get(name).then(String, () => "[]");
}

async function readArtifacts(blobs: FileBlobs, list: string | undefined): Promise<StoredArtifact[]> {
  const artifacts = parseArtifacts(await readList(blobs, list));
  return artifacts.map((one) => ({ ...one, file: one.blob && path.join(blobs.folder, one.blob) }));
}

async function readFailedTests(
  blobs: FileBlobs,
  { evidence }: AttemptHistory,
  { plan }: RunState,
): Promise<NamedTest[]> {
  const lists = await Promise.all(selectFailedChecks(evidence).map(({ tests }) => readList(blobs, tests)));
  const runs = lists.flatMap((list) => z.array(testRunSchema).catch([]).parse(JSON.parse(list)));
  return listNewFailures(runs, plan.known_failures);
}

function readEntries(files: RunFiles, { task, full }: ShowOptions, job: number): TranscriptEntry[] {
  if (!full) return readTranscript(files, { task, job, latest: LAST_ENTRIES }).entries;
  const pages: TranscriptEntry[][] = [];
  for (let offset = 0; ;) {
    const { entries, next } = readTranscript(files, { task, job, offset });
    if (next <= offset) return pages.flat();
    pages.push(entries);
    offset = next;
  }
}

/** `until` is the event that started the next attempt. A run of release 0.1.0 has only each program's raw output. */
function readPhases(
  files: RunFiles,
  options: ShowOptions,
  story: AttemptHistory,
  until = Infinity,
): ShownAttempt["phases"] {
  if (!options.full && until !== Infinity) return [];
  const { labels } = readTranscript(files, { task: options.task, latest: 0, before: 0 });
  const own = labels.filter(({ job }) => job >= story.seq && job < until);
  if (own.length > 0) return own.map(({ phase, job }) => ({ phase, entries: readEntries(files, options, job) }));
  return story.transcripts.map(({ phase, text }) => ({ phase, entries: [{ number: 1, at: 0, kind: "output", text }] }));
}

/** Returns a task's state, its attempts, and the commands that a person could type next. */
export async function showTask(options: ShowOptions): Promise<TaskDetails> {
  const record = await openRecord(options);
  const { files } = record;
  const { state } = loadLog(files.log);
  const task = requireNamedTask(state, options.task);
  const blobs = new FileBlobs(files.blobs);
  const stories = collectAttempts(readTaskEvents(files.log, task.id));
  const history: ShownAttempt[] = [];
  for (const [index, stored] of stories.entries()) {
    const story = await withTexts(stored, (name) => blobs.get(name).then(String, describeError));
    history.push({
      ...story,
      patch: story.patch ?? (await readPatchOfWork(record, story)),
      failed_tests: await readFailedTests(blobs, story, state),
      phases: readPhases(files, options, story, stories[index + 1]?.seq),
    });
  }
  const driven = isLive(state) && isDriven(files);
  const artifacts = await readArtifacts(blobs, task.attempt?.artifacts);
  const details = { artifacts, history, next: suggestStepsForTask(state, task, driven) };
  const view = { ...buildTaskView(task), waiting: buildWaitView(task), ...details };
  return { view, shown: { state, task, driven, ...details } };
}
