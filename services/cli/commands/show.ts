import { formatCount } from "../../../src/base/text/clip.js";
import { toOneLine } from "../../../src/base/text/escape.js";
import { formatAttempt } from "../../../src/projections/attempts.js";
import { formatSteps } from "../../../src/projections/next-steps.js";
import { getTaskStatus } from "../../../src/projections/status.js";
import { describeTaskStatus } from "../../../src/projections/summary.js";
import { formatWait } from "../../../src/projections/waits.js";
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
        `Artifact: ${toOneLine(`${name}, ${formatCount(bytes, "byte")}, ${file ? `at ${file}` : `not kept: ${omitted}`}`, 5000)}`,
    );
  return artifacts.length > most
    ? [...lines, `And ${formatCount(artifacts.length - most, "more artifact")}; --full lists all.`]
    : lines;
}

export default async function handleShow(options: CommonOptions & { full?: boolean }, id: string): Promise<void> {
  const { view, task } = await showTask({ ...options, task: id });
  const { artifacts, history, next } = view;
  printResult(options, view, () => {
    const heading = [
      `${toOneLine(id)}: ${toOneLine(task.spec.title)}`,
      `Status: ${[getTaskStatus(task), toOneLine(describeTaskStatus(task))].filter(Boolean).join(", ")}`,
      `Gate: ${toOneLine(task.spec.gate)}`,
      ...task.kept.map((ref) => `Kept: ${ref}`),
      ...formatArtifacts(artifacts, options.full ? Infinity : SHORT_LIST),
      ...task.notes.map(({ by, text }) => `Note from ${toOneLine(`${by}: ${text}`, 2000)}`),
    ];
    const attempts = history.map((story) => formatAttempt(story, options.full ? Infinity : SHORT_CHARS));
    return [heading.join("\n"), ...attempts, formatWait(task), formatSteps(next)].filter(Boolean).join("\n\n");
  });
}
