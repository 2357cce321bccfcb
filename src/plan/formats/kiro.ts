// Reads the plans of Kiro and OpenSpec, which both have `- [ ] 2.1 title`. Kiro puts those under `- [ ] 2. parent`, and
// adds `(P)` marks, `_Depends:_` lines or a graph of waves.
import { listSome } from "../../base/text/clip.js";
import { isRecord } from "../../documents/document.js";
import { parseJson } from "../../documents/json.js";
import { Problems } from "../../documents/problems.js";
import { type Item, type Notes, type ParsedPlan, UNHEADED, listIds } from "../import/item.js";
import { findFeatures, hasNumberedCheckbox, listProse } from "../markdown/features.js";
import { readLabel } from "../markdown/inline.js";
import { type Line, type Markdown, findTitle, sliceCodeBlock } from "../markdown/lines.js";
import { type Leaf, readTaskOutline } from "../markdown/outline.js";
import { defineReader } from "./reader.js";

export const kiroReader = defineReader("markdown", {
  format: "kiro",
  help: ["Kiro", "- [ ] 1. title"],
  rank: (markdown) => (hasNumberedCheckbox(markdown) && looksLikeKiro(markdown) ? 55 : 0),
  read: readKiro,
});

export const openSpecReader = defineReader("markdown", {
  format: "openspec",
  help: ["OpenSpec", "- [ ] 1.1 title"],
  rank: (markdown) => (hasNumberedCheckbox(markdown) ? 50 : 0),
  read(markdown, notes) {
    const { leaves, ...rest } = readTaskOutline(markdown, notes);
    for (const { entry, item, parents } of leaves) item.group = entry.sections.at(-1) ?? parents[0] ?? UNHEADED;
    return { items: leaves.map(({ item }) => item), ...rest };
  },
});

function readKiro(markdown: Markdown, notes: Notes): ParsedPlan {
  const { leaves, ...rest } = readTaskOutline(markdown, notes);
  const under = new Map(
    leaves.flatMap(({ parents }) => parents.map((parent) => [parent.entry.id, parent.leaves] as const)),
  );
  for (const { entry, item, parents } of leaves) {
    const section = entry.id.includes(".") ? entry.sections.at(-1) : undefined;
    item.group = parents[0] ?? section;
    if (/\(P\)/.test(entry.rest)) item.parallel = item.group?.title ?? "";
    item.after = [entry, ...parents.map((parent) => parent.entry)]
      .flatMap(({ body }) => body.map(({ text }) => readLabel(text)))
      .flatMap((label) =>
        label && /^(?:depends(?: on)?|dependencies|blocked by)$/.test(label.name)
          ? (label.value.replace(/\([^()]*\)/g, "").match(/(?<![\p{L}\d.-])\d+(?:\.\d+)*/gu) ?? [])
          : [],
      )
      .flatMap(
        (id) =>
          under
            .get(id)
            ?.slice(-16)
            .map((leaf) => leaf.id) ?? id,
      );
  }
  const optional = leaves.filter(({ entry, item }) => !item.done && entry.rest.startsWith("(optional)"));
  if (optional.length > 0)
    notes.assume(`Marked optional, and run all the same: ${listIds(optional.map(({ item }) => item))}`);
  const waves = readWaves(markdown, notes);
  return {
    items: waves.size > 0 ? orderByWaves(leaves, waves, notes) : leaves.map(({ item }) => item),
    ...rest,
  };
}

/** Reads the wave of each id from a block of JSON. */
function readWaves({ file, lines }: Markdown, notes: Notes): Map<string, number> {
  for (const [at, line] of lines.entries()) {
    const code =
      line.language === undefined
        ? ""
        : sliceCodeBlock(lines, at)
            .map(({ text }) => text)
            .join("\n");
    if (!/^\{\s*"waves"/.test(code)) continue;
    try {
      const { value } = parseJson(file, code);
      const waves: unknown[] = isRecord(value) && Array.isArray(value.waves) ? value.waves : [];
      const lists = waves.map((wave) => (isRecord(wave) ? wave.tasks : wave));
      return new Map(
        lists.flatMap((ids, wave) => (Array.isArray(ids) ? ids.map((id) => [String(id), wave] as const) : [])),
      );
    } catch (error) {
      if (!(error instanceof Problems)) throw error;
      notes.warn(
        { file, line: line.number },
        "this graph of waves is not valid JSON, so the file's own order is kept.",
      );
    }
  }
  return new Map();
}

/** An item that no wave names runs alone, after all that stands before it. */
function orderByWaves(leaves: readonly Leaf[], waves: ReadonlyMap<string, number>, notes: Notes): Item[] {
  let latest = -1;
  const omitted: string[] = [];
  const ranked = leaves.map(({ item, parents }) => {
    const wave = [item.id, ...parents.map(({ entry }) => entry.id)]
      .map((id) => waves.get(id))
      .find((one) => one !== undefined);
    latest = Math.max(latest, wave ?? -1);
    if (wave === undefined) omitted.push(item.id);
    // A wave that names a parent says nothing about the order of its children.
    item.parallel = waves.has(item.id) ? `wave ${wave}` : undefined;
    return { item, rank: wave ?? latest + 0.5 };
  });
  notes.assume(
    `The order is that of the plan's waves${omitted.length > 0 ? `; ${listSome(omitted, 12)}, in none, follow what stands before them` : ""}`,
  );
  return ranked.toSorted((a, b) => a.rank - b.rank).map(({ item }) => item);
}

/** Whether a line is like `_Requirements: 1.2_`, in any language. */
function citesRequirements({ text }: Line): boolean {
  return (
    /^[-*+•]? ?[_*][_*]?[\p{L} ]{2,20}[_*]{0,2}[:：][_*]{0,2} ?(?:Req\w* )?\d/u.test(text) &&
    /^[-*+•]? ?(?:_|\*(?!\*)|\*\*(?:Req|Validates))/.test(text)
  );
}

/** Kiro and OpenSpec number their checkboxes alike, so the text around the checkboxes decides. */
function looksLikeKiro(markdown: Markdown): boolean {
  const prose = listProse(markdown);
  const marksParallelWork =
    /"waves"/.test(markdown.text) || prose.some(({ text }) => /^\W*\[.\]\W*[\d.]+\*? \(P\)/.test(text));
  if (marksParallelWork || prose.some(citesRequirements)) return true;
  const hasNumberedHeading = prose.some(({ kind, text }) => kind === "heading" && /^\d+\.? /.test(text));
  if (hasNumberedHeading || /\bopenspec\b/i.test(markdown.text)) return false;
  return (
    findFeatures(markdown).numbered.some(({ number }) => !number?.includes(".")) ||
    /implementation plan|実装計画|实施计划|实现计划/i.test(findTitle(markdown) ?? "")
  );
}
