// Reads spec-kit's plans: `- [ ] T001 [P] [US1] title`, in phases.
import { type Item, type Notes, type ParsedPlan, UNHEADED } from "../import/item.js";
import {
  type ChecklistEntry,
  type ChecklistSection,
  type IdReader,
  asksForFailingTests,
  buildChecklistItem,
  readChecklist,
} from "../markdown/checklist.js";
import { areDoneMarks, findFeatures } from "../markdown/features.js";
import { readLabel, removeStyles } from "../markdown/inline.js";
import type { Line, Markdown } from "../markdown/lines.js";
import { addRevisionEntry } from "../markdown/marks.js";
import { reportUnread } from "../markdown/unread.js";
import { defineReader } from "./reader.js";

export const specKitReader = defineReader("markdown", {
  format: "spec-kit",
  help: ["spec-kit", "- [ ] T001 title"],
  rank(markdown) {
    const features = findFeatures(markdown);
    const own = features.checkboxes.filter(({ box, line }) => readSpecKitId(box, line));
    return own.length > 0 && own.length >= features.numbered.length && !areDoneMarks(own, features) ? 80 : 0;
  },
  read: readSpecKit,
});

const ID = String.raw`T-?\d+(?:[a-z]\d?|[.-](?:\d{1,2}|[a-z])(?![\w]))?`;
const LEAD = new RegExp(String.raw`^((?:\[\w{1,8}\] ){0,3})[[\`]?(${ID})(?![a-z\d])[\]\`]?[:.]?`, "i");
const LIST = String.raw`${ID}(?:(?:[\s,&+/–-]|and|through){1,8}${ID}){0,100}`;
const FOLLOWS = new RegExp(
  String.raw`(?:depends(?: on)?|dependenc(?:y|ies)|blocked by|requires|after|依赖)[:：*\s]{1,6}(${LIST})`,
  "gi",
);
const ORDERED = new RegExp(
  String.raw`(${LIST})(?: \([^()]{0,80}\))?\)? (?:(blocks?|before|must complete before|→|->)|depends? on|requires?|after) (?:[\w ]{1,30}\()?(?=(${LIST}))`,
  "gi",
);

const readSpecKitId: IdReader = ({ rest }) => {
  const text = removeStyles(rest);
  const [found, tags = "", id = ""] = LEAD.exec(text) ?? [];
  return found === undefined ? undefined : { id: `T${id.slice(1)}`, rest: tags + text.slice(found.length).trim() };
};

/** Expands a list such as "T003, T005-T007" into its ids. */
function expandIds(list: string): string[] {
  const spelled = list.replace(/T(\d+) ?(?:[–-]|through) ?T(\d+)/gi, (range, from: string, to: string) => {
    const length = Number(to) - Number(from) + 1;
    return length < 1 || length > 100
      ? range
      : Array.from({ length }, (_, at) => `T${String(Number(from) + at).padStart(from.length, "0")}`).join();
  });
  return (spelled.match(new RegExp(ID, "gi")) ?? []).map((id) => `T${id.slice(1)}`);
}

function findPhase({ sections }: ChecklistEntry): ChecklistSection | undefined {
  return sections.findLast(({ title }) => /^\W*(?:phase|fase|阶段|フェーズ)/i.test(title)) ?? sections[0];
}

/** Tests that are to be written before the code, and so fail when they are done. */
function hasTestsFirst(section: ChecklistSection | undefined, next: ChecklistSection | undefined): boolean {
  if (
    !section ||
    !/\btests?\b|测试|テスト/i.test(section.title) ||
    /implementation (?:for|&|and)|user story \d+ [-–—]/i.test(section.title)
  )
    return false;
  const sibling = next?.level === section.level && section.level > 2 && /implement|实现|実装/i.test(next.title);
  return sibling || /\bfirst\b|\bTDD\b|must fail/i.test(section.title) || asksForFailingTests(section.text ?? "");
}

function readSpecKit(markdown: Markdown, notes: Notes): ParsedPlan {
  const { entries, strays } = readChecklist(markdown, readSpecKitId);
  const inner = [...new Set(entries.map(({ sections }) => sections.at(-1)))];
  const isTests = (section?: ChecklistSection): boolean => /\btests?\b|测试|テスト/i.test(section?.title ?? "");
  const following = (at: number): ChecklistSection | undefined =>
    inner.slice(at + 1, at + 5).find((one) => !isTests(one));
  const failing = new Set(inner.filter((section, at) => hasTestsFirst(section, following(at))));
  const items = entries.map((entry): Item => {
    const [tags = ""] = /^(?:\[[\w ,+/-]{1,20}\]\s*){0,6}/.exec(entry.rest) ?? [];
    const item = buildChecklistItem(markdown, entry, entry.rest.slice(tags.length), notes);
    const phase = findPhase(entry);
    const skipped =
      entry.box?.mark === "~" ||
      (entry.box?.mark !== "" && /\b(?:skip(?:ped)?|n\/a|deferred|cancell?ed)\b/i.test(item.text));
    return {
      ...item,
      dropped: skipped && !item.done ? `it is marked [${entry.box?.mark}]` : item.dropped,
      group: phase ?? UNHEADED,
      parallel: /\[P\]/i.test(entry.rest) ? (entry.sections.at(-1)?.title ?? "") : undefined,
      after: Array.from(item.text.matchAll(FOLLOWS), ([, list = ""]) => expandIds(list)).flat(),
      failing: failing.has(entry.sections.at(-1)) && !item.fields.human_gate ? [] : item.failing,
    };
  });
  const byId = new Map(items.map((item) => [item.id, item]));
  const own = new Set(entries.flatMap(({ line, body }) => [line, ...body]));
  const prose = markdown.lines.filter((line) => line.kind === "text" && !own.has(line));
  for (const line of prose) addOrder(line, byId);
  addAcceptance(entries, items, notes);

  const unboxed = markdown.lines.filter((line) => {
    const id = new RegExp(String.raw`^(?:[-*+] |\d+\. )?(?:\[[^\]]{0,12}\] ?|[^\w\s] ?){0,3}(${ID})\b`).exec(
      removeStyles(line.text.slice(0, 60)),
    )?.[1];
    return id !== undefined && !byId.has(id) && line.kind !== "code" && line.kind !== "comment";
  });
  reportUnread(markdown, [...strays, ...unboxed], "`- [ ] T001 title`", notes);
  return { items, finish: addRevisionEntry(markdown) };
}

/** Adds the order that the closing section states, as in "T008 blocks T009" or "T012 depends on T010". */
function addOrder({ text }: Line, byId: ReadonlyMap<string, Item>): void {
  for (const [, left = "", forward, right = ""] of removeStyles(text.slice(0, 1000)).matchAll(ORDERED)) {
    const [earlier, later] = forward ? [left, right] : [right, left];
    for (const id of expandIds(later)) byId.get(id)?.after?.push(...expandIds(earlier).filter((one) => byId.has(one)));
  }
}

/** A phase's independent test and checkpoint are true only at its end, so they go to its last item. */
function addAcceptance(entries: readonly ChecklistEntry[], items: readonly Item[], notes: Notes): void {
  const ends = new Map(entries.flatMap((entry, at) => entry.sections.map((section) => [section, items[at]] as const)));
  let checkpoints = false;
  for (const [{ lines }, item] of ends) {
    for (const [at, line] of lines.entries()) {
      const label = readLabel(line.text);
      if (!item || !label?.value || !/^(?:independent test|checkpoint)/.test(label.name)) continue;
      const wrapped = lines
        .slice(at + 1, at + 6)
        .filter(({ number, text }, gap) => number === line.number + gap + 1 && !readLabel(text));
      (item.fields.acceptance ??= []).push([label.value, ...wrapped.map(({ text }) => text)].join(" "));
      checkpoints ||= label.name === "checkpoint";
    }
  }
  if (checkpoints)
    notes.assume(
      "A phase's Checkpoint line states a result, so it is acceptance of the phase's last task and stops nothing",
    );
}
