// Finds tasks that are written as headings, as in superpowers and plain Markdown.
import { clip } from "../../base/text/clip.js";
import { readLabelledFields } from "./fields.js";
import { readCheckbox, removeStyles, toSectionName } from "./inline.js";
import { type Line, type Markdown, sliceSection, sliceSource } from "./lines.js";
import { isRevisionHeading } from "./marks.js";

export interface Headed {
  id: string;
  title: string;
  line: Line;
  body: Line[];
}

export type HeadingReader = (line: Line, index: number) => { id: string; title: string } | undefined;

const WORD = "task|任务|任務|タスク|작업|태스크|tarea|tarefa|tâche|aufgabe|задача|taak|zadanie";
const TASK = new RegExp(
  String.raw`^[^\p{L}\p{N}]{0,8}(?:${WORD})\s?#?([a-z]{0,3}-?\d+[a-z]?(?:[.-]\d+[a-z]?){0,6}|[A-Z](?=[:.]))(?![\p{Script=Latin}\d])\s?(?:[:：.)、]|[-–—](?=\s))?`,
  "iu",
);

/** A heading's text without its checkbox and its emphasis. */
export function getHeadingText(line: Line): string {
  return removeStyles(readCheckbox(line)?.rest ?? line.text);
}

/** Reads a heading such as "Task 3: title", in any of several languages. */
export function readTaskHeading(text: string): { id: string; title: string } | undefined {
  const [found, id = ""] = TASK.exec(text) ?? [];
  return found === undefined ? undefined : { id, title: text.slice(found.length).trim() };
}

/** A tick before or after a title marks the task as done. A tick inside the title is only text. */
export function isTicked({ line, title }: Headed): boolean {
  return /^[^\p{L}]*✅|✅[^\p{L}]{0,40}(?:$|\(|done\b|complete)/iu.test(line.text) || /^✅(?! ?\p{Ll})/u.test(title);
}

/** Why a task whose heading is struck through is not to be run. */
export function explainStruckOut(line: Line): string | undefined {
  const [, before = "", after] = /^([^~]*)~~[^~]+~~(.*)$/.exec(readCheckbox(line)?.rest ?? line.text) ?? [];
  const lead = readTaskHeading(removeStyles(before))?.title ?? before.replace(/^\S*\d\S*/, "");
  // In "Task 2: ~~Old~~ New", only a word has been replaced.
  const replaced = before !== "" && /^[\s*]*\p{L}/u.test(after ?? "");
  return after === undefined || replaced || /\p{L}/u.test(lead) ? undefined : "it is struck through";
}

export function findHeadedTasks({ lines }: Markdown, read: HeadingReader): Headed[] {
  const found = new Map(
    lines.flatMap((line, at) => {
      const named = line.kind === "heading" ? read(line, at) : undefined;
      return named ? [[line, { ...named, at }] as const] : [];
    }),
  );
  return Array.from(found, ([line, { id, title, at }]) => ({
    id,
    title,
    line,
    body: sliceSection(lines, at, (next) => found.has(next)),
  }));
}

/** The lines that belong to no task. */
export function listLinesOutside({ lines }: Markdown, tasks: readonly Headed[]): Line[] {
  const inside = new Set(tasks.flatMap(({ line, body }) => [line, ...body]));
  return lines.filter((line) => !inside.has(line));
}

const CALLED_A_TASK = /^\W*(?:tasks \d|(?:task|step)\b(?! (?:list|summary|overview|breakdown|dependenc|order)))/i;

const NUMBERED = /^[^\p{L}\p{N}]*(?:[A-Z]{1,4}-?)?\d/u;
const COMMENTARY =
  /\b(?:notes?|risks?|questions|scope|goals?|references|links|appendix|summary|overview|context|background|glossary|timeline|future|follow ups?|next steps|criteria|constraints|history|log)$|^appendix/;

/** Whether a heading before or after all the tasks is written in the same way as they are. */
function isAlike(line: Line, first: Headed): boolean {
  if (line.level !== first.line.level || COMMENTARY.test(toSectionName(line.text))) return false;
  const [own, model] = [getHeadingText(line), getHeadingText(first.line)];
  if (line.number < first.line.number) return NUMBERED.test(own) && NUMBERED.test(model);
  return NUMBERED.test(own) || !(NUMBERED.test(model) || readTaskHeading(model));
}

/** Headings and lines that seem to start a task that was not read, and open checkboxes that belong to none. */
export function findUnreadLines(markdown: Markdown, tasks: readonly Headed[], outside: readonly Line[]): Line[] {
  const ids = new Set(tasks.map(({ id }) => id));
  const loose = new Set(outside);
  const { lines } = markdown;
  const [first, last] = [tasks[0]?.line, tasks.at(-1)?.line];
  return lines.filter((line, at) => {
    if (line.kind === "heading") {
      if (!loose.has(line) || line.level === 1) return false;
      if (tasks[0] && isAlike(line, tasks[0]) && sliceSection(lines, at).every((one) => loose.has(one))) return true;
      const own = sliceSection(lines, at, () => true);
      const parent = (lines[at + own.length + 1]?.level ?? 0) > (line.level ?? 0);
      const among =
        line.level === first?.level && line.number > (first?.number ?? 0) && line.number < (last?.number ?? 0);
      return (
        !parent && own.length > 0 && (among || CALLED_A_TASK.test(line.text) || readLabelledFields(own).has("files"))
      );
    }
    const named = /^(?:<!-- ?)?(?:#|\*\*)/.test(line.text)
      ? readTaskHeading(removeStyles(line.text.slice(0, 200)).replace(/^(?:<!-- ?)?#* ?/, ""))
      : undefined;
    if (named) return !ids.has(named.id) || (line.kind !== "text" && line.text.includes("##"));
    return loose.has(line) && readCheckbox(line)?.mark === "";
  });
}

const CONTEXT_CHARS = 8000;

/** Returns what the plan says outside its tasks, for every brief. Its instructions to other tools are left out. */
export function readPlanContext(markdown: Markdown, outside: readonly Line[]): string[] {
  let [quoted, revisions] = [false, false];
  const kept = outside.filter((line, at) => {
    quoted = line.text.startsWith(">") && (quoted || /^>\s*\**For (?:Claude|agent|Codex)|SUB-SKILL/i.test(line.text));
    if (line.kind === "heading") revisions = isRevisionHeading(line);
    const next = outside[at + 1];
    const empty = line.kind === "heading" && (!next || (next.level ?? 7) <= (line.level ?? 0));
    return !quoted && !revisions && !empty && line.level !== 1;
  });
  const text = kept.some(({ kind }) => kind === "text") ? sliceSource(markdown, kept) : "";
  return text === "" ? [] : [`What the plan says around its tasks:\n${clip(text, CONTEXT_CHARS)}`];
}
