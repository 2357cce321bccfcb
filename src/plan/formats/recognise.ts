// Tells a plan's format from its content, and hands it to that format's reader.
import path from "node:path";
import type { Document } from "../../documents/document.js";
import { refuse } from "../../documents/problems.js";
import type { PlanBundle } from "../bundle.js";
import type { Notes, ParsedPlan, PlanLocation } from "../import/item.js";
import { keyIn } from "../import/records.js";
import { headedTasks, headingText, taskHeading } from "../markdown/headed.js";
import { checkboxOf, labelOf, unstyled } from "../markdown/inline.js";
import { fieldNamed, labelledLines } from "../markdown/labels.js";
import { type Line, type Markdown, scanMarkdown, titleOf } from "../markdown/lines.js";
import { outlineId } from "../markdown/outline.js";
import { plainTasks } from "../markdown/plain-tasks.js";
import { reportColours } from "../markdown/unread.js";
import { readGsdPhase } from "./gsd-phase.js";
import { opensTask, readGsd } from "./gsd.js";
import { readKiro } from "./kiro.js";
import { readMarkdown } from "./markdown.js";
import { readOpenSpec } from "./openspec.js";
import { isTreeMember, readPlanTree } from "./plan-tree.js";
import { readRalph, storiesIn } from "./ralph.js";
import { readSpecKit, specKitId } from "./spec-kit.js";
import { readSteps } from "./steps.js";
import { readSuperpowers } from "./superpowers.js";
import { isTaskMaster, readTaskMaster } from "./task-master.js";

const FORMS = `These would do:
  native       YAML or JSON with a \`tasks\` list; \`countersign init\` writes a starter
  Markdown     a heading for each task, with fields such as \`Objective:\` and \`Files:\`
  superpowers  ### Task 1: title
  spec-kit     - [ ] T001 title
  Kiro         - [ ] 1. title
  OpenSpec     - [ ] 1.1 title
  Ralph        JSON with \`userStories\`
  Task Master  its tasks.json
  GSD          <task> elements, in a file or in a phase's folder
  steps        JSON with \`steps\`
  a folder     of NN_slug_plan.md files`;

export function refuseAsEmpty(file: string, near?: Line): never {
  const cause = near ? "this looks like a task, but has no id that any format knows. " : "";
  return refuse(file, `${cause}${cause ? "The" : "this"} plan has no tasks. ${FORMS}`, near?.number);
}

export function isData(file: string, text: string): boolean {
  if (/\.(?:ya?ml|jsonc?)$/i.test(file) || /^\s*(?:\{\s*["}/]|\[\s*\{|\/[/*])/.test(text)) return true;
  const listsTasks = /^["']?(?:tasks|steps|user_?stories)["']?:/im.test(text);
  return listsTasks && !/\.(?:md|markdown|mdx)$/i.test(file) && !/^(?:#{2,} |<task)/m.test(text);
}

/** Undefined for a native plan. */
export function readData(document: Document, notes: Notes): ParsedPlan | undefined {
  const { value } = document;
  const stories = storiesIn(value);
  if (stories) return readRalph(document, stories, notes);
  if (keyIn(value, "steps") && !keyIn(value, "tasks")) return readSteps(document, notes);
  return isTaskMaster(value) ? readTaskMaster(document, notes) : undefined;
}

export function readText(file: string, text: string, setting: PlanLocation, notes: Notes): ParsedPlan {
  const markdown = scanMarkdown(file, text);
  const { lines } = markdown;
  const prose = lines.filter(({ kind }) => kind === "text" || kind === "heading");
  reportColours(file, prose, notes);
  if (prose.some(opensTask)) return readGsd(markdown, setting, notes);

  const headed = prose.filter((line) => line.kind === "heading" && taskHeading(headingText(line))).length;
  const labels = new Set(prose.map((line) => labelOf(line.text)?.name ?? ""));
  const signed = /superpowers:|REQUIRED SUB-SKILL/.test(text.slice(0, 3000));
  const stepped =
    labels.has("run") || labels.has("expected") || prose.some((line) => /^step \d/i.test(unstyled(headingText(line))));
  if (headed > 0 && !stepped && !signed) for (const name of labelsInTasks(markdown)) labels.add(name);
  const fields = new Set([...labels].map(fieldNamed));
  const staffed = ["agent", "harness", "stop when"].some((name) => fields.has(name)) || labels.has("blocked by");
  const described = labels.has("objective") || fields.has("validation") || fields.has("acceptance");
  if (headed > 0 && signed) return readSuperpowers(markdown, notes);

  const boxes = prose.flatMap((line) => {
    const box = checkboxOf(line);
    return box ? { line, kit: specKitId(box, line), number: outlineId(box, line)?.id } : [];
  });
  const [kit, numbered] = [
    boxes.filter((box) => box.kit),
    boxes.filter((box) => box.number !== undefined && !/^\d/.test(box.line.text)),
  ];
  // A box in the heading of a task with fields is that task's done mark.
  const fielded = (some: typeof boxes): boolean =>
    (staffed || described) && some.every(({ line }) => line.kind === "heading");
  if (kit.length > 0 && kit.length >= numbered.length && !fielded(kit)) return readSpecKit(markdown, notes);
  const dotted = numbered.some(({ number }) => number?.includes("."));
  if (headed > 0 && !staffed && (stepped || !described) && (!dotted || labels.has("run")))
    return readSuperpowers(markdown, notes);
  const plain = (): boolean => plainTasks(markdown).length > 0;
  const outlined =
    numbered.length > 0 && !fielded(numbered) && !(headed > 0 && !dotted) && !(staffed && labels.has("objective"));
  if (!outlined && (headed > 0 || staffed || described) && plain()) return readMarkdown(markdown, setting, notes);
  if (boxes.some(({ number }) => number !== undefined)) {
    return isKiro(
      markdown,
      prose,
      numbered.flatMap(({ number }) => number ?? []),
    )
      ? readKiro(markdown, notes)
      : readOpenSpec(markdown, notes);
  }
  if (lines.some(opensTask)) return readGsd(markdown, setting, notes);
  if (plain()) return readMarkdown(markdown, setting, notes);
  if (markdown.unclosed)
    refuse(file, "this block is never closed, and no task stands before it. Close it.", markdown.unclosed.number);
  return refuseAsEmpty(file, boxes[0]?.line);
}

/** The labels under the headings that are called tasks, those in tables, quotations and subheadings too. */
function labelsInTasks(markdown: Markdown): string[] {
  return headedTasks(markdown, (line) => taskHeading(headingText(line)))
    .flatMap(({ body }) => labelledLines(body))
    .flatMap(({ labels }) => labels.map(({ name }) => name));
}

/** Kiro and OpenSpec number their boxes alike, so what stands around the boxes decides. */
function isKiro(markdown: Markdown, prose: readonly Line[], ids: readonly string[]): boolean {
  if (
    prose.some(
      ({ text }) =>
        /^[-*+•]? ?[_*][_*]?[\p{L} ]{2,20}[_*]{0,2}[:：][_*]{0,2} ?(?:Req\w* )?\d/u.test(text) &&
        /^[-*+•]? ?(?:_|\*(?!\*)|\*\*(?:Req|Validates))/.test(text),
    )
  )
    return true;
  if (/"waves"/.test(markdown.text) || prose.some(({ text }) => /^\W*\[.\]\W*[\d.]+\*? \(P\)/.test(text))) return true;
  if (
    /\bopenspec\b/i.test(markdown.text) ||
    prose.some(({ kind, text }) => kind === "heading" && /^\d+\.? /.test(text))
  )
    return false;
  return (
    ids.some((id) => !id.includes(".")) ||
    /implementation plan|実装計画|实施计划|实现计划/i.test(titleOf(markdown) ?? "")
  );
}

export function readFolder(
  source: string,
  { files, named }: PlanBundle,
  setting: PlanLocation,
  notes: Notes,
): ParsedPlan {
  const folder = named === undefined ? source : path.dirname(source);
  const scanned = (name: string): Markdown => scanMarkdown(path.join(folder, name), files[name] ?? "");
  const names = Object.keys(files);
  if (!names.some(isTreeMember)) return readGsdPhase(names.map(scanned), setting, notes);
  for (const name of names.filter((one) => !isTreeMember(one))) {
    notes.warn(
      { file: path.join(folder, name), line: 1 },
      "this looks like a plan of the tree and was not read. To run it, call it NN_slug_plan.md and put it beside the others.",
    );
  }
  return { ...readPlanTree(names.filter(isTreeMember).map(scanned), notes), pick: named };
}
