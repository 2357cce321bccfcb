// Which headings of a plain Markdown plan are tasks, and which are the plan's own sections.
import { labelledFields } from "./fields.js";
import { sectionName } from "./inline.js";
import { fieldNamed } from "./labels.js";
import { type Line, type Markdown, sectionAt } from "./lines.js";
import { isRevisionHeading } from "./marks.js";
import { type Headed, headedTasks, headingText, taskHeading } from "./task-headings.js";

const SECTIONS = {
  decisions:
    /^(?:\w+ |(?:key|main) \w+ )?decisions(?: made| log|(?: and)? (?:constraints|rationale|trade ?offs))?$|^决策|^決定/,
  assumptions:
    /^(?:\w+ |\w+ and )?assumptions(?: made|(?: and)? (?:constraints|risks|dependencies|limits))?$|^假设|^前提/,
  skills: /^(?:\w+ )?skills$|^技能/,
  validation:
    /^(?:(?:final|global|overall|plan) )?validation(?: plan| commands?| steps| strategy| checks)?$|^验证$|^検証$/,
};
const NUMBERED = /^(?:step |phase )?([A-Za-z]{0,4}-?\d+[a-z]?(?:\.\d+)*)(?:[.):：]\s?|\s[-–—]\s|\s|$)/i;
const SLUG = /^(?:task:? )?`?([a-z][\w.-]*)`?(?::\s|\s[-–—]\s|$)/;

export function planSection({ text }: Line): string | undefined {
  return Object.entries(SECTIONS).find(([, pattern]) => pattern.test(sectionName(text)))?.[0];
}

/** The lines under a heading, with those under the subheadings that name its fields. */
function ownLines(lines: readonly Line[], at: number): Line[] {
  return sectionAt(lines, at, (next) => !fieldNamed(sectionName(next.text)) || lines[at]?.level === 1);
}

/** Whether a heading only groups tasks: it has no work of its own, and its first subheading is a task. */
function gathers(labels: ReadonlySet<string>, lines: readonly Line[], child: number): boolean {
  const line = lines[child];
  if (!line || labels.has("files") || labels.has("validation")) return false;
  if (taskHeading(headingText(line))) return true;
  return labelledFields(ownLines(lines, child)).size > (labels.has("objective") ? 1 : 0);
}

/** A heading is a task if labelled fields follow it, or if it is called one, or numbered among the tasks. */
export function plainTasks(markdown: Markdown): Headed[] {
  const { lines } = markdown;
  let [listLevel, taskLevel] = [Infinity, Infinity];
  let [number, lastLevel] = [0, 0];
  return headedTasks(markdown, (line, at) => {
    const [text, level] = [headingText(line), line.level ?? 0];
    const within = level > taskLevel;
    if (level <= listLevel) listLevel = Infinity;
    if (!within) taskLevel = Infinity;
    if (/^(?:tasks|task list|任务|タスク)$/.test(sectionName(text)) && !taskHeading(text)) listLevel = level;
    const own = ownLines(lines, at);
    const labels = new Set(labelledFields(own).keys());
    const called = taskHeading(text);
    const [lead, id] = NUMBERED.exec(text) ?? SLUG.exec(text) ?? [];
    const deeper = (lines[at + own.length + 1]?.level ?? 0) > level;
    const enough = !within && (id !== undefined || level === lastLevel) ? 1 : 2;
    const listed = level > listLevel && !within && !deeper;
    const described = labels.size > 1 || (labels.has("objective") && (listed || NUMBERED.test(text)));
    if (!called && deeper && gathers(labels, lines, at + own.length + 1)) return undefined;
    if (
      !called &&
      (fieldNamed(sectionName(text)) || planSection(line) || isRevisionHeading(line)) &&
      (within || !described)
    )
      return undefined;
    if (level === listLevel || (level === 1 && !called)) return undefined;
    if (!called && !listed && labels.size < enough && !labels.has("objective")) return undefined;
    taskLevel = lastLevel = level;
    number++;
    return (
      called ?? {
        id: id ?? String(number),
        title: text
          .slice(lead?.length)
          .replace(/^task: /i, "")
          .trim(),
      }
    );
  });
}
