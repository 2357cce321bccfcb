import path from "node:path";
import { messageOf } from "../../../src/base/errors.js";
import { count } from "../../../src/base/text/clip.js";
import { oneLine } from "../../../src/base/text/escape.js";
import type { Event } from "../../../src/events/schema.js";
import { type Artifact, parseArtifacts } from "../../../src/model/artifacts.js";
import { stepsForTask, stepsText } from "../../../src/projections/next-steps.js";
import { taskStatus, taskView } from "../../../src/projections/status.js";
import { attemptText, storyOf, withTexts } from "../../../src/projections/story.js";
import { describeTaskStatus } from "../../../src/projections/summary.js";
import { waitText, waitView } from "../../../src/projections/waits.js";
import { namedTask } from "../../../src/state/state.js";
import { FileBlobs } from "../../log/file-blobs.js";
import { loadLog, readEvents } from "../../log/read.js";
import { printResult } from "../output.js";
import { type RecordOptions, openRecord } from "../record.js";

const SHORT_CHARS = 3000;
const SHORT_LIST = 20;

function* eventsOf(log: string, task: string): Generator<Event> {
  for (const event of readEvents(log)) if (event.task === task) yield event;
}

/** An artifact, and the file that holds its content. */
type Kept = Artifact & { file?: string };

async function artifactsOf(blobs: FileBlobs, list: string | undefined): Promise<Kept[]> {
  const text = list === undefined ? "[]" : await blobs.get(list).then(String, () => "[]");
  return parseArtifacts(text).map((one) => ({ ...one, file: one.blob && path.join(blobs.folder, one.blob) }));
}

function artifactLines(artifacts: readonly Kept[], most: number): string[] {
  const lines = artifacts
    .slice(0, most)
    .map(
      ({ path: name, bytes, file, omitted }) =>
        `Artifact: ${oneLine(`${name}, ${count(bytes, "byte")}, ${file ? `at ${file}` : `not kept: ${omitted}`}`, 5000)}`,
    );
  return artifacts.length > most
    ? [...lines, `And ${count(artifacts.length - most, "more artifact")}; --full lists all.`]
    : lines;
}

export default async function show(options: RecordOptions & { full?: boolean }, id: string): Promise<void> {
  const { files } = await openRecord(options);
  const { state } = loadLog(files.log);
  const task = namedTask(state, id);
  const blobs = new FileBlobs(files.blobs);
  const read = (name: string): Promise<string> => blobs.get(name).then(String, messageOf);
  const history = await Promise.all(storyOf(eventsOf(files.log, id)).map((story) => withTexts(story, read)));
  const artifacts = await artifactsOf(blobs, task.attempt?.artifacts);
  const next = stepsForTask(state, task);

  const text = (): string => {
    const heading = [
      `${oneLine(id)}: ${oneLine(task.spec.title)}`,
      `Status: ${[taskStatus(task), oneLine(describeTaskStatus(task))].filter(Boolean).join(", ")}`,
      `Gate: ${oneLine(task.spec.gate)}`,
      ...task.kept.map((ref) => `Kept: ${ref}`),
      ...artifactLines(artifacts, options.full ? Infinity : SHORT_LIST),
      ...task.notes.map(({ by, text }) => `Note from ${oneLine(`${by}: ${text}`, 2000)}`),
    ];
    const attempts = history.map((story) => attemptText(story, options.full ? Infinity : SHORT_CHARS));
    return [heading.join("\n"), ...attempts, waitText(task), stepsText(next)].filter(Boolean).join("\n\n");
  };
  printResult(options, () => ({ ...taskView(task), waiting: waitView(task), artifacts, history, next }), text);
}
