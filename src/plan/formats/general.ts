// Reads the Markdown plans that follow no tool's format: Claude Code's plans, Codex's ExecPlans and plain checklists.
import { listSome } from "../../base/text/clip.js";
import { toOneLine } from "../../base/text/escape.js";
import { readItemState } from "../import/files-and-status.js";
import type { Group, Item, Notes, ParsedPlan } from "../import/item.js";
import { buildChecklistItem } from "../markdown/checklist.js";
import { shareWholePlan } from "../markdown/context.js";
import { findFeatures } from "../markdown/features.js";
import { readLabelledFields } from "../markdown/fields.js";
import { readCheckbox } from "../markdown/inline.js";
import type { Line, Markdown } from "../markdown/lines.js";
import { formatDoneMark, insertBelow, takeMarks, tick } from "../markdown/marks.js";
import { findPlainTasks } from "../markdown/plain-tasks.js";
import { findSectionKind, isAside, isBelowTitle } from "../markdown/sections.js";
import { findStatus } from "../markdown/status.js";
import { type Headed, explainStruckOut, isTicked, listLinesOutside } from "../markdown/task-headings.js";
import { reportUnread } from "../markdown/unread.js";
import { type Work, findWork, ticksOffSteps } from "../markdown/work.js";
import { defineReader } from "./reader.js";

export const generalReader = defineReader("markdown", {
  format: "general",
  help: [
    "any plan",
    "with checkboxes, numbered headings such as `## Step 1: title`, or a numbered list under `## Steps`",
  ],
  rank(markdown) {
    const work = findWork(markdown);
    // Reading such a file with no tasks refuses it.
    if (work.tasks.length === 0) return hasOnlyStrayLabels(markdown) ? 35 : 0;
    if (hasNumberedChecklist(markdown, work)) return 20;
    if (work.isExecPlan) return 75;
    return findFeatures(markdown).hasTaskHeadings || hasTasksWithFields(markdown, work) ? 20 : 65;
  },
  read: readGeneral,
});

/** Whether a label such as `Description:` would make a task of only a few of a document's many sections. */
function hasOnlyStrayLabels(markdown: Markdown): boolean {
  const fielded = findPlainTasks(markdown);
  const others = listLinesOutside(markdown, fielded).filter(({ kind }) => kind === "heading");
  return others.length > fielded.length * 4 && fielded.length > 0 && !fielded.some((task) => hasField(task, "files"));
}

/** Whether the checkboxes are numbered as in Kiro and OpenSpec. "- [ ] 15 pages load" only starts with a number. */
function hasNumberedChecklist(markdown: Markdown, { tasks, sections }: Work): boolean {
  const numbered = findFeatures(markdown).checkboxes.filter(({ number }) => number !== undefined);
  const starts = new Set(tasks.map(({ line }) => line));
  const isWork = (line: Line): boolean => starts.has(line) || !isAside(sections.get(line)?.kind);
  const numbers = numbered.filter(({ line }) => isWork(line)).map(({ number = "" }) => number);
  const inSeries = numbers.filter((number) => /^[12]$|\./.test(number));
  return inSeries.length > 1 || numbers.length * 2 >= tasks.length;
}

/** Whether the headings that have fields, such as `Files:`, hold all the work, or work that would be lost here. */
function hasTasksWithFields(markdown: Markdown, { tasks }: Work): boolean {
  const fielded = findPlainTasks(markdown);
  const { hasAssignments, labels } = findFeatures(markdown);
  const starts = new Set(tasks.map(({ line }) => line));
  const real = fielded.filter(({ line, title }) => starts.has(line) || findSectionKind(title) !== "background");
  if (real.length > 0 && (hasAssignments || labels.has("objective"))) return true;
  const listLines = (some: readonly Headed[]): Set<Line> => new Set(some.flatMap(({ line, body }) => [line, ...body]));
  const [theirs, ours] = [listLines(real), listLines(tasks)];
  const lost = real.filter(({ line, body }) => ![line, ...body].some((one) => ours.has(one)));
  const isBare = real.every(({ body }) => readLabelledFields(body).size === 0);
  if (isBare && ticksOffSteps([...starts], lost.length)) return false;
  if (lost.length > 1 || lost.some((task) => hasField(task, "validation"))) return true;
  if (!tasks.every(({ line }) => theirs.has(line))) return false;
  // A field under a checkbox belongs to that checkbox, and not to the heading above it.
  const own = real.map((task) =>
    starts.has(task.line) ? task : { ...task, body: task.body.filter((line) => !ours.has(line)) },
  );
  if (own.some((task) => hasField(task, "files", "validation", "status"))) return true;
  // Those headings would run the plan's overview as a task, or do ticked work again.
  return real.length === fielded.length && !tasks.some(({ line }) => readCheckbox(line)?.mark === "x");
}

function hasField({ body }: Headed, ...names: string[]): boolean {
  const fields = readLabelledFields(body);
  return names.some((name) => fields.has(name));
}

function readGeneral(markdown: Markdown, notes: Notes): ParsedPlan {
  const work = findWork(markdown);
  const { tasks, passedOver } = work;
  if (tasks.length === 0) return { items: [] };
  const model = `like line ${tasks[0]?.line.number}, "${toOneLine(tasks[0]?.line.text ?? "", 50)}"`;
  const hidden = markdown.lines.filter(
    (line) => line.number > (markdown.unclosed?.number ?? Infinity) && /^(?:##+ |[-*+] \[ \]|\d+\. )/.test(line.text),
  );
  reportUnread(markdown, [...passedOver, ...hidden], model, notes);
  notes.assume(`The tasks are the lines ${model}. The rest of the plan is context in every brief`);
  const numbers = work.checks.map(({ number }) => String(number));
  if (numbers.length > 0) notes.assume(`These lines hold criteria or checks, and no tasks: ${listSome(numbers)}`);
  const plan = shareWholePlan(markdown, listLinesOutside(markdown, tasks), tasks.length, notes);
  return { items: tasks.map((task) => buildItem(markdown, task, work, plan, notes)) };
}

/** An ExecPlan puts the time before each entry, or a word that stands for it. */
const TIME =
  /^[([]?(?:\d{4}-\d\d-\d\d(?:[ T][\d:]+ ?(?:Z|[A-Z]{3,4}\b|[+-][\d:]+)?)?|(?<=^\()(?:TBD|pending))[)\]]?[\s:—–-]+/;
/** Matches the remark at the end of a title, as in "Store books (done)" or "Store books — DONE". */
const REMARK = /[([]([^()[\]]+)[)\]]$|\s[-–—]\s(\P{Ll}+|\S+)$|\s(\p{Lu}{4,})$/u;

function buildItem(markdown: Markdown, task: Headed, { sections }: Work, plan: Group, notes: Notes): Item {
  const { id, line, body } = task;
  const [box, section] = [readCheckbox(line), sections.get(line)];
  const title = task.title.replace(TIME, "");
  const item = buildChecklistItem(markdown, { id, rest: task.title, line, box, body, sections: [] }, title, notes);
  const inner = body.filter((one) => readCheckbox(one));
  const open = inner.find((one) => readCheckbox(one)?.mark !== "x");
  const status = findStatus(readLabelledFields(body)) || (REMARK.exec(title.slice(-100))?.slice(1).join("") ?? "");
  const state = box ? undefined : readItemState(status);
  const marked = state === "done" || isTicked(task) || (inner.length > 0 && !open);
  const done = box ? item.done : marked || takeMarks(markdown, body, notes).countersigned;
  const struck = box ? item.dropped : explainStruckOut({ ...line, text: line.text.replace(/^[^~]{0,20}?\d\S*/, "") });
  const dropped = state === "dropped" ? `it is marked ${status}` : struck;
  if (done && open) notes.warn(item, `${id} is marked done, so the open box on line ${open.number} does not run.`);
  return {
    ...item,
    done,
    dropped: done ? undefined : dropped,
    context: [plan, { title: isBelowTitle(section) ? `Your task, from "${section.heading.text}"` : "Your task" }],
    fields: { ...item.fields, allow_empty: section?.kind === "checks" || undefined },
    write(progress) {
      if (progress.status !== "done") return item.write(progress);
      const lead = line.kind === "heading" ? "\n\n" : `\n${" ".repeat(line.indent + 3)}- `;
      const mark = box
        ? []
        : insertBelow(line.kind === "heading" ? line : (body.at(-1) ?? line), [formatDoneMark(progress)], lead);
      return [...item.write(progress), ...inner.flatMap((one) => tick(markdown, one)), ...mark];
    },
  };
}
