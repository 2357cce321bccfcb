// The features of a Markdown plan by which the readers rank it. They are found once for each file.
import { checkboxOf, labelOf, unstyled } from "./inline.js";
import { fieldNamed, labelledLines } from "./labels.js";
import type { Line, Markdown } from "./lines.js";
import { outlineId } from "./outline.js";
import { headedTasks, headingText, taskHeading } from "./task-headings.js";

export interface CheckboxLine {
  line: Line;
  box: NonNullable<ReturnType<typeof checkboxOf>>;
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
  const hasTaskHeadings = prose.some((line) => line.kind === "heading" && taskHeading(headingText(line)));
  const labels = new Set(prose.map((line) => labelOf(line.text)?.name ?? ""));
  const hasSteps =
    labels.has("run") || labels.has("expected") || prose.some((line) => /^step \d/i.test(unstyled(headingText(line))));
  if (hasTaskHeadings && !hasSteps) for (const name of listLabelsInTasks(markdown)) labels.add(name);
  const fields = new Set([...labels].map(fieldNamed));
  const checkboxes = prose.flatMap((line) => {
    const box = checkboxOf(line);
    return box ? { line, box, number: outlineId(box, line)?.id } : [];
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
  return headedTasks(markdown, (line) => taskHeading(headingText(line)))
    .flatMap(({ body }) => labelledLines(body))
    .flatMap(({ labels }) => labels.map(({ name }) => name));
}
