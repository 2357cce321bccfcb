// The features of a Markdown plan by which the readers rank it. They are found once for each file.
import { readCheckbox, readLabel, removeStyles } from "./inline.js";
import { findField, readLabelledLines } from "./labels.js";
import type { Line, Markdown } from "./lines.js";
import { readOutlineId } from "./outline.js";
import { findHeadedTasks, getHeadingText, readTaskHeading } from "./task-headings.js";

export interface CheckboxLine {
  line: Line;
  box: NonNullable<ReturnType<typeof readCheckbox>>;
  /** Its number in an outline, such as "2.1". */
  number?: string;
}

export interface MarkdownFeatures {
  /** The names of the labels, such as "run" for `Run:`. */
  labels: ReadonlySet<string>;
  checkboxes: CheckboxLine[];
  /** The checkboxes with a number after the box, as in `- [ ] 2.1 title`. */
  numbered: CheckboxLine[];
  /** Whether one of those numbers has several parts. */
  hasDottedNumbers: boolean;
  /** Whether a heading calls itself a task. */
  hasTaskHeadings: boolean;
  /** Whether there are numbered steps, or `Run:` or `Expected:` lines. */
  hasSteps: boolean;
  /** Whether a field says who does a task, what blocks it or when to stop. */
  hasAssignments: boolean;
  /** Whether a field gives a task's objective, validation or acceptance criteria. */
  hasDescriptions: boolean;
}

const cache = new WeakMap<Markdown, MarkdownFeatures>();

export function findFeatures(markdown: Markdown): MarkdownFeatures {
  const features = cache.get(markdown) ?? scanFeatures(markdown);
  cache.set(markdown, features);
  return features;
}

/** The text and headings, without code and comments. */
export function listProse({ lines }: Markdown): Line[] {
  return lines.filter(({ kind }) => kind === "text" || kind === "heading");
}

/** Whether any checkbox has a number, before or after the box. */
export function hasNumberedCheckbox(markdown: Markdown): boolean {
  return findFeatures(markdown).checkboxes.some(({ number }) => number !== undefined);
}

/** Whether these checkboxes only mark tasks as done, because each stands in the heading of a task with fields. */
export function areDoneMarks(boxes: readonly CheckboxLine[], features: MarkdownFeatures): boolean {
  return (features.hasAssignments || features.hasDescriptions) && boxes.every(({ line }) => line.kind === "heading");
}

function scanFeatures(markdown: Markdown): MarkdownFeatures {
  const prose = listProse(markdown);
  const hasTaskHeadings = prose.some((line) => line.kind === "heading" && readTaskHeading(getHeadingText(line)));
  const labels = new Set(prose.map((line) => readLabel(line.text)?.name ?? ""));
  const hasSteps =
    labels.has("run") ||
    labels.has("expected") ||
    prose.some((line) => /^step \d/i.test(removeStyles(getHeadingText(line))));
  if (hasTaskHeadings && !hasSteps) for (const name of listLabelsInTasks(markdown)) labels.add(name);
  const fields = new Set([...labels].map(findField));
  const checkboxes = prose.flatMap((line) => {
    const box = readCheckbox(line);
    return box ? { line, box, number: readOutlineId(box, line)?.id } : [];
  });
  const numbered = checkboxes.filter(({ line, number }) => number !== undefined && !/^\d/.test(line.text));
  return {
    labels,
    checkboxes,
    numbered,
    hasDottedNumbers: numbered.some(({ number }) => number?.includes(".")),
    hasTaskHeadings,
    hasSteps,
    hasAssignments: ["agent", "harness", "stop when"].some((name) => fields.has(name)) || labels.has("blocked by"),
    hasDescriptions: labels.has("objective") || fields.has("validation") || fields.has("acceptance"),
  };
}

/** The labels under the headings that are called tasks, including those in tables, quotations and subheadings. */
function listLabelsInTasks(markdown: Markdown): string[] {
  return findHeadedTasks(markdown, (line) => readTaskHeading(getHeadingText(line)))
    .flatMap(({ body }) => readLabelledLines(body))
    .flatMap(({ labels }) => labels.map(({ name }) => name));
}
