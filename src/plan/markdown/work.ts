// Finds the work in any Markdown plan: its outermost checkboxes, a series of numbered headings, or a numbered list.
import { readCheckbox, readLabel } from "./inline.js";
import { BULLET, type Line, type Markdown } from "./lines.js";
import { type Section, type SectionKind, findSectionKind, isAside, isBelowTitle, mapSections } from "./sections.js";
import { LIKELIHOOD, type Series, findSeries, isListEntry, readNumbered } from "./series.js";
import { type Headed, findSiblings, getHeadingText } from "./task-headings.js";

export interface Work {
  tasks: Headed[];
  sections: Map<Line, Section | undefined>;
  /** The lines outside the tasks that could have been taken for work. */
  passedOver: Line[];
  /** The open checkboxes outside the tasks that say how to check the work. */
  checks: Line[];
  /** Whether this is an ExecPlan, whose Progress section lists all its work. */
  isExecPlan: boolean;
}

interface Box {
  line: Line;
  /** The kind of its section, or of the label that leads into its list. */
  kind?: SectionKind;
}

/** The checkboxes that are not nested in another checkbox. */
function findBoxes(sections: Work["sections"]): Box[] {
  const boxes: Box[] = [];
  let outer: Line | undefined;
  let lead: SectionKind | undefined;
  for (const [line, section] of sections) {
    if (line.kind === "heading") outer = lead = undefined;
    if (line.kind !== "text" || (outer && line.indent >= outer.indent + 2)) continue;
    outer = readCheckbox(line)?.rest ? line : undefined;
    if (outer) boxes.push({ line, kind: isAside(lead) && lead !== "background" ? lead : section?.kind });
    else if (/(?:[:：]|\*\*)$/.test(line.text)) lead = findSectionKind(line.text);
    else if (!BULLET.test(line.text)) lead = undefined;
  }
  return boxes;
}

/** Whether a line still belongs to the task that begins at `start`. */
function continues(start: Line, line: Line, previous: Line): boolean {
  if (line.level !== undefined) return line.level > (start.level ?? 6);
  if (start.level !== undefined || start.text.startsWith("**") || line.indent > start.indent) return true;
  if (line.kind !== "text") return line.kind !== "rule";
  // Numbered steps often have bullets and paragraphs that are not indented.
  if (!readCheckbox(start)) return !readCheckbox(line);
  return line.number === previous.number + 1 && !BULLET.test(line.text) && !readLabel(line.text);
}

/** Gives each of these lines its body. The ids are the plan's own numbers if those are unique, and else count up. */
function collectTasks(lines: readonly Line[], starts: readonly Line[]): Headed[] {
  const wanted = new Set(starts);
  const tasks: Headed[] = [];
  let open: Headed | undefined;
  for (const line of lines) {
    if (wanted.has(line)) {
      const numbered = line.kind === "text" && readCheckbox(line) ? undefined : readNumbered(line);
      open = { id: numbered?.number ?? "", title: numbered?.title || getHeadingText(line), line, body: [] };
      tasks.push(open);
    } else if (open && continues(open.line, line, open.body.at(-1) ?? open.line)) open.body.push(line);
    else open = undefined;
  }
  const ids = new Set(tasks.map(({ id }) => id));
  return ids.size === tasks.length && !ids.has("") ? tasks : tasks.map((task, at) => ({ ...task, id: String(at + 1) }));
}

/** If most tasks hold some of the `inner` lines, those take their place. The other tasks stay, so that none is lost. */
function descend(tasks: readonly Headed[], inner: readonly Line[]): Line[] | undefined {
  const wanted = new Set(inner);
  const empty = tasks.filter(({ body }) => !body.some((line) => wanted.has(line)));
  return empty.length * 2 < tasks.length ? [...inner, ...empty.map(({ line }) => line)] : undefined;
}

function listLines({ members }: Series): Line[] {
  return members.map(({ line }) => line);
}

/** Whether these lines are a checklist in use, with a box such as "Phase 2: Lend" for each of `count` steps. */
export function ticksOffSteps(lines: readonly Line[], count: number): boolean {
  const named = lines.filter((line) => readCheckbox(line) && /\b(?:task|step|phase) \d/i.test(line.text));
  return named.length >= count && named.some((line) => readCheckbox(line)?.mark === "x");
}

function chooseStarts(lines: readonly Line[], boxes: readonly Box[], [best, next]: readonly Series[]): Line[] {
  const all = boxes.filter(({ kind }) => kind !== "criteria").map(({ line }) => line);
  const plain = boxes.filter(({ kind }) => !isAside(kind)).map(({ line }) => line);
  if (!best) return boxes.some(({ kind }) => kind !== "criteria" && kind !== "checks") ? all : [];
  const tasks = collectTasks(lines, listLines(best));
  const inside = new Set(tasks.flatMap(({ line, body }) => [line, ...body]));
  const mixed = descend(tasks, plain);
  if (mixed) return [...mixed, ...all];
  const isWeak = best.likelihood < LIKELIHOOD.underWork;
  if (isWeak && plain.length >= tasks.length) return all;
  // A list of to-dos beside the steps says the same as they do, and also says what is done.
  const record = boxes.filter(({ kind }) => kind === "progress").map(({ line }) => line);
  if (record.length > 1 && record.length * 2 >= tasks.length) return plain;
  if (
    ticksOffSteps(
      plain.filter((line) => !inside.has(line)),
      tasks.length,
    )
  )
    return plain;
  const steps = next?.likelihood === LIKELIHOOD.steps ? listLines(next).filter((line) => inside.has(line)) : [];
  return descend(tasks, steps) ?? listLines(best);
}

/** If the tasks are a numbered list, any other list that does not talk about the work may be more of them. */
function findOtherLists(tasks: readonly Headed[], sections: Work["sections"]): Line[] {
  if (!tasks.every(({ line }) => isListEntry(line) && !readCheckbox(line))) return [];
  return [...sections].flatMap(([line, section]) =>
    isBelowTitle(section) && !isAside(section.kind) && isListEntry(line) && readNumbered(line)?.number === "1"
      ? line
      : [],
  );
}

/** A table whose rows are numbered may list the work. Returns the first row of each. */
function findNumberedTables(sections: Work["sections"]): Line[] {
  return [...sections].flatMap(([line, section]) =>
    !isAside(section?.kind) && /^\|\s*\**\p{L}{0,6}[ -]?0*1\b/u.test(line.text) ? line : [],
  );
}

const cache = new WeakMap<Markdown, Work>();

function isInProgress(section?: Section): boolean {
  return section !== undefined && (/^[^\p{L}]*progress\b/iu.test(section.heading.text) || isInProgress(section.parent));
}

export function findWork(markdown: Markdown): Work {
  const known = cache.get(markdown);
  if (known) return known;
  const { lines, text } = markdown;
  const sections = mapSections(lines);
  const [boxes, series] = [findBoxes(sections), findSeries(sections)];
  const progress = boxes.map(({ line }) => line).filter((line) => isInProgress(sections.get(line)));
  const isExecPlan = progress.length > 0 && /\bExec ?Plan\b|^#+ (?:Surprises|Plan of Work)/im.test(text);
  const tasks = collectTasks(lines, isExecPlan ? progress : chooseStarts(lines, boxes, series));

  const covered = new Set(tasks.flatMap(({ line, body }) => [line, ...body]));
  for (const { line } of tasks)
    for (let above = sections.get(line); above; above = above.parent) covered.add(above.heading);
  const open = boxes.filter(({ line }) => !covered.has(line) && readCheckbox(line)?.mark !== "x");
  const checks = new Set(open.filter(({ kind }) => kind === "criteria" || kind === "checks").map(({ line }) => line));
  const others = isExecPlan ? [] : series.flatMap((one) => listLines(one).find((line) => !covered.has(line)) ?? []);
  const suspects = new Set([
    ...open.map(({ line }) => line),
    ...others,
    ...findSiblings(tasks, sections),
    ...findOtherLists(tasks, sections),
    ...findNumberedTables(sections),
  ]);
  const passedOver = lines.filter((line) => suspects.has(line) && !covered.has(line) && !checks.has(line));
  const work = { tasks, sections, passedOver, checks: [...checks], isExecPlan };
  cache.set(markdown, work);
  return work;
}
