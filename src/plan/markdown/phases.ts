// Finds the headings that group tasks, such as "Phase 2".
import type { Notes } from "../import/item.js";
import { listFieldValues, readLabelledFields } from "./fields.js";
import { type Line, type Markdown, sliceSection } from "./lines.js";
import { type Headed, getHeadingText } from "./task-headings.js";

export interface PlanPhase {
  /** Its whole heading, and the parts before and after a colon. */
  names: string[];
  ids: string[];
  /** The entries of its `Blocked by:`, which hold for all its tasks. */
  blockers: string[];
}

/** `outside` are the lines that belong to no task. */
export function readPhases(
  { file, lines }: Markdown,
  tasks: readonly Headed[],
  outside: readonly Line[],
  notes: Notes,
): PlanPhase[] {
  const [loose, idAt] = [new Set(outside), new Map(tasks.map(({ line, id }) => [line, id]))];
  return lines.flatMap((line, at) => {
    if (line.level === undefined || !loose.has(line)) return [];
    const ids = sliceSection(lines, at).flatMap((one) => idAt.get(one) ?? []);
    // The text under the title is about the whole plan, and there "Dependencies" means packages.
    if (ids.length === 0 || ids.length === tasks.length) return [];
    const title = getHeadingText(line);
    const fields = readLabelledFields(sliceSection(lines, at, () => true));
    for (const [name, { label }] of fields) {
      if (["needs", "objective", "acceptance"].includes(name)) continue;
      notes.warn(
        { file, line: label.number },
        `this heading only gathers tasks, so its ${name} is only text for their agents. Give it in each task.`,
      );
    }
    return { names: [title, ...title.split(/:\s|\s[-–—]\s/)], ids, blockers: listFieldValues(fields.get("needs")) };
  });
}
