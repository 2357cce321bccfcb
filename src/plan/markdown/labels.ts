// The labels of a task's fields, in each of the ways that they are written.
import { readLabel, toSectionName } from "./inline.js";
import { BULLET, type Line } from "./lines.js";

const CHANGED = ["to change", "to modify", "to edit", "to create", "to update", "to touch", "changed", "touched"];
const LABELS = {
  agent: ["agent"],
  harness: ["harness"],
  model: ["model", "模型"],
  needs: ["blocked by", "blockedby", "depends on", "dependencies", "depends", "needs", "依赖", "依存"],
  skills: ["skills", "skill", "技能"],
  files: ["files", "file", "文件", "ファイル", "affected files", ...CHANGED.map((how) => `files ${how}`)],
  objective: ["objective", "goal", "description", "目标", "目的"],
  acceptance: ["acceptance", "acceptance criteria", "done when", "验收", "验收标准", "受け入れ基準"],
  validation: [
    ...["validation", "gate", "verify", "verification", "验证", "検証"],
    ...["validation", "verification", "test"].flatMap((what) => [`${what} command`, `${what} commands`]),
  ],
  "stop when": ["stop when", "stop if", "停止条件"],
  status: ["status", "状态"],
  commit: ["commit", "commit message"],
};
const FIELDS = new Map(Object.entries(LABELS).flatMap(([field, labels]) => labels.map((label) => [label, field])));
export const FIELD_LABELS = [...FIELDS.keys()];

/** These fields hold one value, so a paragraph that follows does not belong to them. */
export const SINGLE_VALUE_FIELDS = new Set([
  "agent",
  "harness",
  "model",
  "needs",
  "skills",
  "files",
  "status",
  "commit",
]);
/** If one of these fields is lost, a task runs in another order or with a weaker check than its author meant. */
export const ESSENTIAL_FIELDS = new Set(["needs", "files", "validation"]);

/** The field that a label stands for, or "". */
export function findField(label: string): string {
  return FIELDS.get(label) ?? "";
}

export interface Label {
  name: string;
  value: string;
  /** The offset in the file from which to look for the value. */
  start: number;
}

export interface LabelledLine {
  /** The line without the `>` of a block quote. */
  line: Line;
  quoted: boolean;
  labels: Label[];
  /** The labels that head the columns of a table which is not a table of fields. */
  columns?: Label[];
}

function removeQuoteMarks(line: Line): Line {
  const marks = line.kind === "text" ? /^(?:> ?)+/.exec(line.text)?.[0] : undefined;
  if (marks === undefined) return line;
  const rest = line.text.slice(marks.length);
  const text = rest.trimStart();
  return {
    ...line,
    text,
    start: line.start + (line.indent === 0 ? marks.length : 0),
    indent: rest.length - text.length,
  };
}

const LONGEST_ROW = 100_000;
const MOST_ROWS = 100;

type Cell = Omit<Label, "name">;

function splitCells(line: Line | undefined): Cell[] {
  if (line?.kind !== "text" || !line.text.startsWith("|")) return [];
  return Array.from(
    line.text.slice(0, LONGEST_ROW).matchAll(/\|((?:\\\||[^|])*)(?=\|)/g),
    ({ 1: cell = "", index }) => ({
      value: cell
        .trim()
        .replaceAll("\\|", "|")
        .replace(/ ?<br ?\/?> ?/gi, "\n"),
      start: line.start + index + 1,
    }),
  );
}

const SYMBOLS = /^([*_]{0,3})(?:[\p{Extended_Pictographic}\ufe0f\u200d] ?){1,8}/u;

/** Labels are cached, because ranking the formats, finding the tasks and reading them all ask about the same lines. */
const FOUND = new WeakMap<Line, Label[]>();

function getLabels(line: Line): Label[] {
  const labels = FOUND.get(line) ?? readLabels(line);
  if (labels.length > 0) FOUND.set(line, labels);
  return labels;
}

function readLabels(line: Line): Label[] {
  const { kind, text } = line;
  if (kind !== "heading" && (kind !== "text" || !/[:：|]|\*\*/.test(text))) return [];
  const [first, second] = splitCells(line);
  if (first && second) return first.value.length > 40 ? [] : [{ ...second, name: toSectionName(first.value) }];
  const bare = (kind === "text" ? text.replace(BULLET, "") : text).replace(SYMBOLS, "$1").replace(/^`([\w ]+:)`/, "$1");
  const alone = kind === "heading" ? text : /^\*\*([^*:]{1,40})\*\*$/.exec(text.replace(SYMBOLS, "$1"))?.[1];
  const read = (part: string): Label[] => {
    const label = readLabel(part);
    return label ? [{ ...label, start: line.start + text.indexOf(part) + part.search(/[:：]/) + 1 }] : [];
  };
  const parts = bare.slice(0, 1000).split(/ [|·] |[,;] (?=\**[A-Z][\w ]{2,12}\**:)/);
  const several = parts.length > 1 ? parts.flatMap(read) : [];
  if (several.length === parts.length && several.every(({ name }) => SINGLE_VALUE_FIELDS.has(findField(name))))
    return several;
  const whole = read(bare);
  return whole.length > 0 || alone === undefined ? whole : [{ name: toSectionName(alone), value: "", start: line.end }];
}

/** A table whose header holds labels has its values below them, and not beside them. */
function readColumns(all: readonly LabelledLine[], at: number): void {
  const header = all[at];
  if (!header || !/^\|[ :|-]+$/.test(all[at + 1]?.line.text ?? "")) return;
  const below = all.slice(at + 2, at + 2 + MOST_ROWS);
  const end = below.findIndex(
    ({ line }, row) => !line.text.startsWith("|") || line.number !== header.line.number + 2 + row,
  );
  const [cells, rows] = [splitCells(header.line), end < 0 ? below : below.slice(0, end)];
  const names = cells.map(({ value }) => toSectionName(value));
  const values = splitCells(rows[0]?.line);
  const columns = values.map((cell, index) => ({ ...cell, name: names[index] ?? "" }));
  const known = columns.filter(({ name }) => findField(name));
  const beside = rows.some(({ labels }) => labels.some(({ name }) => findField(name))) && known.length < 2;
  if (known.length === 0 || beside || cells.some(({ value }) => /[`./]/.test(value))) return;
  const isFields =
    rows.length === 1 && known.length > 1 && known.some(({ name }) => ESSENTIAL_FIELDS.has(findField(name)));
  Object.assign(header, isFields ? { labels: known } : { labels: [], columns: known });
  for (const row of rows) row.labels = [];
}

export function readLabelledLines(body: readonly Line[]): LabelledLine[] {
  const all = body.flatMap((source) => {
    const line = removeQuoteMarks(source);
    return line.text === "" && line !== source ? [] : { line, quoted: line !== source, labels: getLabels(line) };
  });
  for (const at of all.keys()) readColumns(all, at);
  return all;
}
