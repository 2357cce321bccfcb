// Finds tasks that are written as headings, as in superpowers and plain Markdown.
import { readLabelledFields } from "./fields.js";
import { readCheckbox, removeStyles } from "./inline.js";
import { type Line, type Markdown, sliceSection } from "./lines.js";
import { type Section, findSectionKind, isAside, mapSections } from "./sections.js";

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

/** The headings that stand among the tasks, or beside them and written like them, and that hold no task. */
export function findSiblings(tasks: readonly Headed[], sections: ReadonlyMap<Line, Section | undefined>): Line[] {
  const [first, last] = [tasks[0]?.line, tasks.at(-1)?.line];
  if (first?.level === undefined || !last) return [];
  const home = sections.get(first);
  const isNumbered = (line: Line): boolean => /^[^\p{L}\p{N}]*(?:\p{L}+[ -]?)?\d/u.test(line.text);
  return [...sections].flatMap(([line, section]) => {
    if (line.level !== first.level || isAside(findSectionKind(line.text))) return [];
    if (line.number < first.number) return isNumbered(line) && isNumbered(first) ? line : [];
    const isAlike = isNumbered(line) || !isNumbered(first) || (section === home && home?.kind !== undefined);
    const isStep = findSectionKind(line.text) === "steps";
    return isAlike || isStep || line.number < last.number ? line : [];
  });
}

/** Headings and lines that seem to start a task that was not read, and open checkboxes that belong to none. */
export function findUnreadLines({ lines }: Markdown, tasks: readonly Headed[], outside: readonly Line[]): Line[] {
  const ids = new Set(tasks.map(({ id }) => id));
  const [loose, siblings] = [new Set(outside), new Set(findSiblings(tasks, mapSections(lines)))];
  return lines.filter((line, at) => {
    if (line.kind === "heading") {
      if (!loose.has(line) || line.level === 1) return false;
      if (siblings.has(line)) return sliceSection(lines, at).every((one) => loose.has(one));
      const own = sliceSection(lines, at, () => true);
      const parent = (lines[at + own.length + 1]?.level ?? 0) > (line.level ?? 0);
      return !parent && own.length > 0 && (CALLED_A_TASK.test(line.text) || readLabelledFields(own).has("files"));
    }
    const named = /^(?:<!-- ?)?(?:#|\*\*)/.test(line.text)
      ? readTaskHeading(removeStyles(line.text.slice(0, 200)).replace(/^(?:<!-- ?)?#* ?/, ""))
      : undefined;
    if (named) return !ids.has(named.id) || (line.kind !== "text" && line.text.includes("##"));
    return loose.has(line) && readCheckbox(line)?.mark === "";
  });
}
