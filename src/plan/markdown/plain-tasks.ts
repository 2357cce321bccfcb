// Which headings of a plain Markdown plan are tasks, and which are the plan's own sections.
import { readLabelledFields } from "./fields.js";
import { toSectionName } from "./inline.js";
import { findField } from "./labels.js";
import { type Line, type Markdown, sliceSection } from "./lines.js";
import { isRevisionHeading } from "./marks.js";
import { type Headed, findHeadedTasks, getHeadingText, readTaskHeading } from "./task-headings.js";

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

export function classifySection({ text }: Line): string | undefined {
  return Object.entries(SECTIONS).find(([, pattern]) => pattern.test(toSectionName(text)))?.[0];
}

/** The lines under a heading, with those under the subheadings that name its fields. */
function sliceOwnLines(lines: readonly Line[], at: number): Line[] {
  return sliceSection(lines, at, (next) => !findField(toSectionName(next.text)) || lines[at]?.level === 1);
}

/** Whether a heading only groups tasks: it has no work of its own, and its first subheading is a task. */
function isGroupHeading(labels: ReadonlySet<string>, lines: readonly Line[], child: number): boolean {
  const line = lines[child];
  if (!line || labels.has("files") || labels.has("validation")) return false;
  if (readTaskHeading(getHeadingText(line))) return true;
  return readLabelledFields(sliceOwnLines(lines, child)).size > (labels.has("objective") ? 1 : 0);
}

/** A heading is a task if labelled fields follow it, or if it is called one, or numbered among the tasks. */
export function findPlainTasks(markdown: Markdown): Headed[] {
  const { lines } = markdown;
  let [listLevel, taskLevel] = [Infinity, Infinity];
  let [number, lastLevel] = [0, 0];
  return findHeadedTasks(markdown, (line, at) => {
    const [text, level] = [getHeadingText(line), line.level ?? 0];
    const within = level > taskLevel;
    if (level <= listLevel) listLevel = Infinity;
    if (!within) taskLevel = Infinity;
    if (/^(?:tasks|task list|任务|タスク)$/.test(toSectionName(text)) && !readTaskHeading(text)) listLevel = level;
    const own = sliceOwnLines(lines, at);
    const labels = new Set(readLabelledFields(own).keys());
    const called = readTaskHeading(text);
    const [lead, id] = NUMBERED.exec(text) ?? SLUG.exec(text) ?? [];
    const deeper = (lines[at + own.length + 1]?.level ?? 0) > level;
    const enough = !within && (id !== undefined || level === lastLevel) ? 1 : 2;
    const listed = level > listLevel && !within && !deeper;
    const described = labels.size > 1 || (labels.has("objective") && (listed || NUMBERED.test(text)));
    if (!called && deeper && isGroupHeading(labels, lines, at + own.length + 1)) return undefined;
    if (
      !called &&
      (findField(toSectionName(text)) || classifySection(line) || isRevisionHeading(line)) &&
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
