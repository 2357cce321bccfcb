// Reads GSD's `<task>` elements in a PLAN.md. They are rarely valid XML, so they are found by their tags alone.
import path from "node:path";
import { listSome } from "../../base/text/clip.js";
import { toOneLine } from "../../base/text/escape.js";
import { isRecord } from "../../documents/document.js";
import { Problems } from "../../documents/problems.js";
import { readExpectation } from "../import/expectation.js";
import { flagAsMaybeDone, readDeclaredFiles, readItemState } from "../import/files-and-status.js";
import { readGateField } from "../import/gates.js";
import type { Group, Item, Notes, ParsedPlan, PlanLocation } from "../import/item.js";
import { toTexts } from "../import/records.js";
import { asksForFailingTests } from "../markdown/checklist.js";
import { readElement, unescapeXml } from "../markdown/elements.js";
import { listProse } from "../markdown/features.js";
import { readFrontMatter } from "../markdown/front-matter.js";
import { listEntries } from "../markdown/inline.js";
import { type Line, type Markdown, scanFragment, sliceSource } from "../markdown/lines.js";
import { formatAmendment, formatDoneMark, takeMarks } from "../markdown/marks.js";
import { readTaskHeading } from "../markdown/task-headings.js";
import { reportUnread } from "../markdown/unread.js";
import { defineReader } from "./reader.js";

export const gsdReader = defineReader("markdown", {
  format: "gsd",
  help: ["GSD", "<task> elements, in a file or in a phase's folder"],
  rank(markdown) {
    if (!markdown.lines.some(opensTask)) return 0;
    // An element inside a code block may be only an example.
    return listProse(markdown).some(opensTask) ? 100 : 40;
  },
  read: readGsd,
});

const OPENING = /^(?:<tasks>\s*)?<task(?:\s[^<>]*)?>/i;

function opensTask({ kind, text }: Line): boolean {
  return kind !== "comment" && OPENING.test(text);
}

function readList(text = ""): string[] {
  return listEntries(scanFragment(text).lines);
}

export interface GsdPlan {
  /** The plan's name, such as "03-02" for 03-02-PLAN.md. */
  name: string;
  items: Item[];
  wave?: number;
  dependsOn?: string[];
}

function readFront(markdown: Markdown, notes: Notes): Record<string, unknown> {
  const front = readFrontMatter(markdown);
  const entries = ["wave", "depends_on", "files_modified", "must_haves"].flatMap((key) => {
    try {
      return Object.entries(front.read([key]).value);
    } catch (error) {
      if (!(error instanceof Problems)) throw error;
      notes.warn(
        { file: markdown.file, line: error.problems[0]?.line },
        `\`${key}\` in the front matter is not valid YAML, and was not read.`,
      );
      return [];
    }
  });
  return Object.fromEntries(entries);
}

export function readGsdPlan(markdown: Markdown, prefixed: boolean, { siblings }: PlanLocation, notes: Notes): GsdPlan {
  const { file, lines } = markdown;
  const name = path.basename(file).replace(/-?PLAN\.md$/i, "");
  const front = readFront(markdown, notes);
  // A block of code that an action leaves open must not hide the next task, so only a closed task can hold examples.
  const starts: number[] = [];
  const fencedOnly = !lines.some((line) => line.kind === "text" && opensTask(line));
  for (const [at, line] of lines.entries()) {
    const follows =
      /<\/task>$/i.test(lines[at - 1]?.text ?? "") &&
      starts.length > 0 &&
      (lines[starts.at(-1) ?? 0]?.indent ?? 0) === line.indent &&
      markdown.unclosed;
    if (opensTask(line) && (line.kind === "text" || fencedOnly || follows)) starts.push(at);
  }
  const spans = starts.map((start, at) => {
    const span = lines.slice(start, starts[at + 1]);
    const end = span.findLastIndex(({ text }) => /<\/task>(?:\s*<\/tasks>)?$/i.test(text));
    return end < 0 ? span : span.slice(0, end + 1);
  });
  const inside = new Set(spans.flat());
  const outside = lines.filter((line) => !inside.has(line));
  const read = new Set(starts.map((at) => lines[at]));
  const strays = lines.filter(
    (line) => !read.has(line) && /(?<!`)<task[\s>]/i.test(line.text) && line.kind !== "front",
  );
  reportUnread(markdown, strays, "`<task>…</task>`, from the start of a line", notes);

  const around = sliceSource(markdown, outside);
  const tagged = ["objective", "context"].flatMap((tag) => readElement(around, tag) ?? []).join("\n\n");
  const untagged = sliceSource(
    markdown,
    lines.slice(0, starts[0]).filter((line) => line.kind === "text" && !line.text.startsWith("<")),
  );
  const context: Group[] = [
    { title: "The plan that this task is part of", text: (tagged || untagged).replace(/^@(?:~|\$HOME|\/).*\n?/gm, "") },
  ];
  const summarised = siblings.includes(name === "" ? "SUMMARY.md" : `${name}-SUMMARY.md`);
  if (summarised) notes.assume(`${path.basename(file)} has its SUMMARY.md, so its tasks are done`);
  const modified = toTexts(front.files_modified);
  const items = spans.map((span, at) => {
    const item = buildItem(markdown, span, `${prefixed ? `${name}.` : ""}${at + 1}`, modified, notes);
    return Object.assign(item, { context, parents: [name, path.basename(file)], done: item.done || summarised });
  });
  const truths = toTexts(isRecord(front.must_haves) ? front.must_haves.truths : front.must_haves);
  items.at(-1)?.fields.acceptance?.push(...truths, ...readList(readElement(around, "success_criteria")));
  return {
    name,
    items,
    wave: Number(front.wave) || undefined,
    dependsOn: "depends_on" in front ? toTexts(front.depends_on) : undefined,
  };
}

function buildItem(markdown: Markdown, span: Line[], id: string, modified: string[], notes: Notes): Item {
  const { body, amended, last, countersigned: done } = takeMarks(markdown, span, notes);
  const [first] = span;
  const whole = sliceSource(markdown, body);
  const attribute = (name: string): string =>
    new RegExp(`\\s${name}=["“']([^"”']*)`, "i").exec(first?.text ?? "")?.[1] ?? "";
  const checkpoint = /^checkpoint/i.test(attribute("type"));
  const named =
    readElement(whole, "name") ??
    readElement(whole, "title") ??
    readElement(whole, "n") ??
    (attribute("name") || attribute("title"));
  const about =
    readElement(whole, "what-built") ?? readElement(whole, "decision") ?? readElement(whole, "action") ?? "";
  const title = toOneLine(
    readTaskHeading(named)?.title ||
      named ||
      `${checkpoint ? "Checkpoint: " : ""}${about.split("\n")[0]?.replace(/:$/, "")}`,
    120,
  );
  const verify = readElement(whole, "verify") ?? readElement(whole, "verification") ?? "";
  const automated = verify
    .split(/(?=<automated>)/i)
    .slice(0, 50)
    .flatMap((part) => readElement(part, "automated") ?? []);
  const { gate, prose } = readGateField(id, automated.length > 0 ? automated.join("\n") : verify, notes);
  const own = readElement(whole, "files")?.replace(/<\/?file>/g, "\n");
  if (own === undefined && modified.length > 0 && !checkpoint)
    notes.assume(`${id}: it names no files, so its scope is the plan's files_modified`);
  const files = readDeclaredFiles(id, own?.split("\n") ?? modified, notes);
  const ending = readElement(whole, "done") ?? "";
  const endsFailing =
    /\bRED\b|\btests? (?:\w+ ){0,2}fail(?:ing)?\b(?! (?:when|if|on))/.test(ending.replace(/^T/, "t")) &&
    readExpectation(ending) === "fail" &&
    !/GREEN|\bpass(?:es|ing)?\b(?! after)/.test(ending);
  const red = endsFailing || asksForFailingTests(title);
  const item: Item = {
    id,
    title,
    file: markdown.file,
    line: first?.number,
    text: unescapeXml(whole),
    substance: ["action", "instructions", "done"].flatMap((tag) => readElement(whole, tag) ?? []).join("\n"),
    done,
    failing: red && !checkpoint ? [] : undefined,
    fields: {
      files,
      gate: red ? undefined : gate,
      acceptance: red
        ? []
        : [
            ...readList(readElement(whole, "acceptance_criteria")),
            ...readList(readElement(whole, "done")),
            ...(gate === undefined ? prose : []),
          ],
      human_gate: checkpoint || undefined,
    },
    amended,
    write(progress) {
      const added = [...formatAmendment(progress), ...(progress.status === "done" ? [formatDoneMark(progress)] : [])];
      if (!first || added.length === 0) return [];
      const tag = OPENING.exec(first.text)?.[0] ?? "";
      const at = last?.end ?? markdown.text.indexOf(tag, first.start) + tag.length;
      const lines = added.map((line) => `\n${" ".repeat(first.indent + 2)}${line}`).join("");
      return [{ start: at, end: at, text: lines + (last || tag === first.text ? "" : "\n") }];
    },
  };
  if (readItemState(attribute("status")) === "done") flagAsMaybeDone(item, notes);
  return item;
}

function readGsd(markdown: Markdown, notes: Notes, location: PlanLocation): ParsedPlan {
  const { items, dependsOn = [] } = readGsdPlan(markdown, false, location, notes);
  if (dependsOn.length > 0)
    notes.assume(`This plan depends on ${listSome(dependsOn)}, outside this file, which is taken as done`);
  return { items };
}
