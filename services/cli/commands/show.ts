import { count } from "../../../src/base/text/clip.js";
import { oneLine } from "../../../src/base/text/escape.js";
import { stepsText } from "../../../src/projections/next-steps.js";
import { taskStatus } from "../../../src/projections/status.js";
import { attemptText } from "../../../src/projections/story.js";
import { describeTaskStatus } from "../../../src/projections/summary.js";
import { waitText } from "../../../src/projections/waits.js";
import { type StoredArtifact, showTask } from "../../operations/show.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

const SHORT_CHARS = 3000;
const SHORT_LIST = 20;

function formatArtifacts(artifacts: readonly StoredArtifact[], most: number): string[] {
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

export default async function show(options: CommonOptions & { full?: boolean }, id: string): Promise<void> {
  const { view, task } = await showTask({ ...options, task: id });
  const { artifacts, history, next } = view;
  printResult(options, view, () => {
    const heading = [
      `${oneLine(id)}: ${oneLine(task.spec.title)}`,
      `Status: ${[taskStatus(task), oneLine(describeTaskStatus(task))].filter(Boolean).join(", ")}`,
      `Gate: ${oneLine(task.spec.gate)}`,
      ...task.kept.map((ref) => `Kept: ${ref}`),
      ...formatArtifacts(artifacts, options.full ? Infinity : SHORT_LIST),
      ...task.notes.map(({ by, text }) => `Note from ${oneLine(`${by}: ${text}`, 2000)}`),
    ];
    const attempts = history.map((story) => attemptText(story, options.full ? Infinity : SHORT_CHARS));
    return [heading.join("\n"), ...attempts, waitText(task), stepsText(next)].filter(Boolean).join("\n\n");
  });
}
