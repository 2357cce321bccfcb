// A checklist whose numbers nest, as in Kiro and OpenSpec. Only the entries without numbered children are work.
import type { Group, Item, Notes, ParsedPlan } from "../import/item.js";
import {
  type ChecklistEntry,
  type IdReader,
  asksForFailingTests,
  buildChecklistItem,
  readChecklist,
} from "./checklist.js";
import { readPlanContext } from "./context.js";
import { removeStyles } from "./inline.js";
import type { Markdown } from "./lines.js";
import { addRevisionEntry, tick } from "./marks.js";
import { reportUnread } from "./unread.js";

const NUMBER =
  /^(\\?\*\s*)?(?:task )?(\d{1,6}[a-z]?(?:\.(?:\d{1,6}[a-z]?|[a-z](?![a-z]))){0,8})([.):：、]?)(\\?\*)?(?:\s+|$|(?<=[：、])|(?=[^\p{ASCII}]))/iu;

export const readOutlineId: IdReader = ({ rest, bullet }, { indent }) => {
  const text = removeStyles(rest.replace(/^\*(?=\s)/, "\\*"));
  const [found, star, id = "", stop, late] = NUMBER.exec(text) ?? [];
  // Under another entry, a line such as "3 retries are made" is a sentence and not a numbered entry.
  if (found !== undefined && (stop || id.includes(".") || indent === 0)) {
    return { id, rest: `${star || late ? "(optional) " : ""}${text.slice(found.length)}` };
  }
  const number = indent === 0 ? /^\d+/.exec(bullet)?.[0] : undefined;
  return number === undefined ? undefined : { id: number, rest: text };
};

export interface Leaf {
  entry: ChecklistEntry;
  item: Item;
  /** The entries that it is nested in, outermost first. */
  parents: Parent[];
}

export interface Parent extends Group {
  entry: ChecklistEntry;
  leaves: Item[];
}

function isChild(child: ChecklistEntry, parent: ChecklistEntry): boolean {
  if (child.id.startsWith(`${parent.id}.`)) return true;
  const stem = ({ id }: ChecklistEntry): string => id.slice(0, id.lastIndexOf(".") + 1);
  const twins =
    stem(child) !== "" && stem(child) === stem(parent) && !child.id.startsWith(parent.id) && !parent.id.endsWith(".0");
  return child.line.indent >= parent.line.indent + 2 && child.sections === parent.sections && !twins;
}

const MARKS = /^(?:\((?:optional|P)\)\s*)+/i;

export function readTaskOutline(
  markdown: Markdown,
  notes: Notes,
): { leaves: Leaf[] } & Pick<ParsedPlan, "plan" | "finish"> {
  const { entries, strays, around } = readChecklist(markdown, readOutlineId);
  const [leaves, all]: [Leaf[], Parent[]] = [[], []];
  let parents: Parent[] = [];
  for (const [at, entry] of entries.entries()) {
    parents = parents.slice(0, parents.findLastIndex((parent) => isChild(entry, parent.entry)) + 1);
    const item = buildChecklistItem(markdown, entry, entry.rest.replace(MARKS, ""), notes);
    const next = entries[at + 1];
    if (next && isChild(next, entry) && parents.length < 16) {
      const parent = { title: item.title, text: item.text.split("\n").slice(1).join("\n"), entry, leaves: [] };
      parents = [...parents, parent];
      all.push(parent);
      continue;
    }
    item.context = [
      ...entry.sections.filter(({ title }) => !/^(?:tasks|implementation (?:plan|tasks))$/i.test(title)),
      ...parents,
    ];
    if (parents.some(({ title }) => asksForFailingTests(title)) && !item.fields.human_gate) item.failing = [];
    item.parents = parents.map((parent) => parent.entry.id);
    for (const parent of parents) parent.leaves.push(item);
    leaves.push({ entry, item, parents });
  }
  for (const { entry, leaves: under } of all) {
    if (entry.box?.mark === "x" && under.some(({ done }) => !done))
      notes.assume(`${entry.id} is ticked, but some of its children are not, so those run`);
  }
  const ids = new Set(entries.map(({ id }) => id));
  const unboxed = markdown.lines.filter(({ kind, text }) => {
    const id = /^[-*+] (?:\[[^\]]{0,12}\] ?|[^\w\s] ?){0,2}(\d+(?:\.\d+)+)\.? \p{L}/u.exec(
      removeStyles(text.slice(0, 60)),
    )?.[1];
    return kind === "text" && id !== undefined && !ids.has(id);
  });
  reportUnread(markdown, [...strays, ...unboxed], "`- [ ] 1.1 title`", notes);
  return {
    leaves,
    plan: {
      decisions: readPlanContext(
        markdown,
        around.filter(({ kind }) => kind === "text" || kind === "heading"),
      ),
    },
    finish: (done, changes, stamp) => [
      ...all
        .filter((parent) => parent.leaves.every((item) => done.has(item)) && parent.leaves.some((item) => !item.done))
        .flatMap(({ entry }) => tick(markdown, entry.line)),
      ...addRevisionEntry(markdown)(done, changes, stamp),
    ],
  };
}
