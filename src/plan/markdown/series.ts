// Finds the numbered headings, or the numbered list, that most likely hold a plan's work.
import { addTo } from "../../base/groups.js";
import { BULLET, type Line } from "./lines.js";
import { type Section, findSectionKind, isAside, isBelowTitle } from "./sections.js";
import { getHeadingText } from "./task-headings.js";

const WORD = String.raw`(\p{L}[\p{L}\p{M}]{0,19}(?: \p{L}{2,12})??)??[ #-]{0,2}`;
const DIGITS = String.raw`\d{1,5}(?:\.\d{1,3}){0,3}[a-zA-Z]?(?![\p{Script=Latin}\d]|[-/]\d)`;
const LETTERS = String.raw`(?<!\p{L})(?:[A-Z]|[IVX]{2,4})(?= ?[:.)—–]| - |$)|[一二三四五六七八九十]{1,3}(?=[步阶階、：:\s])`;
/** Matches "Step 2:", "2.", "Etapa B -" or "第二步：". The word may stand before the number or after it. */
const NUMBERED = new RegExp(
  String.raw`^[^\p{L}\p{N}]{0,8}${WORD}(${DIGITS}|${LETTERS})(?:\ufe0f?\u20e3)?(步|阶段|階段|단계)?[\s:：.)、—–-]*`,
  "u",
);
const FIRST = /^(?:0?[01][aA]?|A|I|一|[\d.]+\.[01])$/;
/** Things that plans number, and that are not work. */
const NOT_WORK = /^(?:v|version|q|question|example|scenario|case|table|figure|approach|opci[oó]n|opção|方案|вариант)$/;

export interface Numbered {
  line: Line;
  /** The word beside the number, in lower case. It is "" for a bare number. */
  word: string;
  number: string;
  title: string;
  section?: Section;
}

/** Reads a heading, a bold line that stands for one, or an entry of an outermost list. */
export function readNumbered(line: Line, section?: Section): Numbered | undefined {
  const isText = line.kind === "text" && line.indent < 2;
  if (line.kind !== "heading" && !(isText && /^(?:\*\*|\d+[.)、])/.test(line.text))) return undefined;
  const text = getHeadingText(line);
  if (isText && BULLET.test(line.text))
    return { line, word: "", number: String(parseInt(line.text)), title: text.replace(BULLET, ""), section };
  const [found, word = "", number = "", unit = ""] =
    NUMBERED.exec(text.slice(0, 100).replace(/[０-９]/g, (digit) => digit.normalize("NFKC"))) ?? [];
  if (found === undefined) return undefined;
  return { line, word: (word + unit).toLowerCase(), number, title: text.slice(found.length), section };
}

/** Splits numbered lines into runs that share their level and word, and whose numbers go on from each other. */
function findRuns(numbered: readonly Numbered[]): Numbered[][] {
  const runs: Numbered[][] = [];
  const latest = new Map<string, Numbered[]>();
  for (const one of numbered) {
    const run = latest.get(describeForm(one));
    const restarts = run?.at(-1)?.section !== one.section && FIRST.test(one.number);
    if (run && !restarts) run.push(one);
    else latest.set(describeForm(one), runs[runs.push([one]) - 1] ?? []);
  }
  return runs;
}

function describeForm({ line, word }: Numbered): string {
  return `${line.level ?? (BULLET.test(line.text) ? "list" : "bold")} ${word}`;
}

/** How likely a run is to be the plan's work. */
export const LIKELIHOOD = { none: 0, slight: 1, list: 2, headings: 3, listOfSteps: 4, underWork: 5, steps: 6 };

/** The sections whose subsections each hold a numbered list, as "Steps" may with "Backend" and "Frontend". */
function findDividedSections(sections: Iterable<Section | undefined>, numbered: readonly Numbered[]): Set<Section> {
  const listing = new Set(numbered.filter(({ line }) => isListEntry(line)).map(({ section }) => section));
  const parts = new Map<Section, Section[]>();
  for (const one of new Set(sections)) if (one?.parent && !isAside(one.kind)) addTo(parts, one.parent, one);
  const isDivided = (own: Section[]): boolean => own.length > 1 && own.every((one) => listing.has(one));
  return new Set([...parts].flatMap(([whole, own]) => (isDivided(own) && whole.kind !== undefined ? whole : [])));
}

export function isListEntry(line: Line): boolean {
  return line.kind === "text" && BULLET.test(line.text);
}

function rateList({ section }: Numbered, divided: ReadonlySet<Section>): number {
  if (!isBelowTitle(section) || isAside(section.kind)) return LIKELIHOOD.none;
  const whole = section.parent && divided.has(section.parent) ? section.parent : section;
  const kind = findSectionKind(whole.heading.text) ?? findSectionKind(section.heading.text);
  if (kind === "steps" || kind === "progress") return LIKELIHOOD.listOfSteps;
  return kind === "work" ? LIKELIHOOD.list : LIKELIHOOD.none;
}

/** Whether a heading such as "1. Overview" or "4. Why not?" starts a chapter of a document. */
function isChapter({ title }: Numbered): boolean {
  const [kind, { length }] = [findSectionKind(title), title.split(" ")];
  if (kind === undefined || kind === "checks") return title.endsWith("?");
  return length <= (isAside(kind) ? 3 : 1);
}

function rateRun(run: readonly Numbered[], hasSections: boolean, divided: ReadonlySet<Section>): number {
  const [first] = run;
  if (!first) return LIKELIHOOD.none;
  const { line, word, section } = first;
  const [kind, wordKind] = [section?.kind, findSectionKind(word)];
  if (isListEntry(line)) return hasSections ? rateList(first, divided) : LIKELIHOOD.list;
  if (wordKind === "steps" && kind !== "checks" && kind !== "criteria")
    return line.kind === "text" || kind === "background" ? LIKELIHOOD.listOfSteps : LIKELIHOOD.steps;
  if (!FIRST.test(first.number) || isAside(kind) || isAside(wordKind) || NOT_WORK.test(word)) return LIKELIHOOD.none;
  const kinds = [wordKind, ...run.map((one) => one.section?.kind)];
  if (kinds.some((one) => one === "work" || one === "steps" || one === "progress"))
    return line.kind === "text" ? LIKELIHOOD.list : LIKELIHOOD.underWork;
  if (word === "" && (isChapter(first) || run.filter(isChapter).length > 1)) return LIKELIHOOD.none;
  const standsOut = word !== "" || kind === "files" || !isBelowTitle(section);
  return line.kind === "heading" && standsOut ? LIKELIHOOD.headings : LIKELIHOOD.slight;
}

export interface Series {
  members: Numbered[];
  likelihood: number;
}

/** Returns every series that may be the work, with the most likely first, and of those the outermost. */
export function findSeries(sections: ReadonlyMap<Line, Section | undefined>): Series[] {
  const numbered = [...sections].flatMap(([line, section]) => readNumbered(line, section) ?? []);
  const hasSections = [...sections.keys()].filter(({ kind }) => kind === "heading").length > 1;
  const divided = findDividedSections(sections.values(), numbered);
  const alike = new Map<string, Series[]>();
  for (const members of findRuns(numbered)) {
    const likelihood = rateRun(members, hasSections, divided);
    if (members[0] && likelihood > 0)
      addTo(alike, `${describeForm(members[0])} ${likelihood}`, { members, likelihood });
  }
  const findLevel = ({ members }: Series): number => members[0]?.line.level ?? 7;
  return [...alike.values()]
    .map((runs) => ({ members: runs.flatMap(({ members }) => members), likelihood: runs[0]?.likelihood ?? 0 }))
    .filter(({ members }) => members.length > 1)
    .toSorted((a, b) => b.likelihood - a.likelihood || findLevel(a) - findLevel(b));
}
