// A task's labelled fields: `Files: …` on a line, in a list or a table, or as a heading of its own.
import { isNothing, listEntries } from "./inline.js";
import { type LabelledLine, SINGLE_VALUE_FIELDS, findField, readLabelledLines } from "./labels.js";
import { BULLET, type Line } from "./lines.js";

export interface Labelled {
  label: Line;
  /** What follows the label on its line, and the lines after that. */
  value: string;
  lines: Line[];
  /** The offset in the file from which to look for the value. */
  start: number;
}

/** How far back to look for the sentence that leads into a list. */
const LONGEST_LIST = 100;

/** Whether a line is an entry of the list that a field has begun, whatever label it may seem to have. */
function isEntry(line: Line, name: string, { label, value, lines }: Labelled): boolean {
  if (line.kind !== "text" || !BULLET.test(line.text)) return false;
  if (label.kind === "text" && line.indent >= label.indent + 2) return true;
  if (SINGLE_VALUE_FIELDS.has(name) || (label.kind === "text" && BULLET.test(label.text))) return false;
  const lead =
    lines.slice(-LONGEST_LIST).findLast((one) => one.indent <= line.indent && !BULLET.test(one.text))?.text ?? value;
  return lead === "" || /[:：]\**$/.test(lead);
}

/**
 * A `Status:` in a list or a quotation is part of the prose above it, unless other fields are written in the same way.
 */
function findStatusInProse(all: readonly LabelledLine[]): Set<LabelledLine> {
  const setOff = ({ line, quoted }: LabelledLine): boolean => quoted || BULLET.test(line.text);
  const isStatus = ({ labels }: LabelledLine): boolean => labels.every(({ name }) => findField(name) === "status");
  const prose = all.findIndex((one) => !setOff(one) && one.line.kind === "text");
  const marked = all.filter((one) => setOff(one) && one.labels.some(({ name }) => findField(name)));
  const later = new Set(prose < 0 ? [] : all.slice(prose));
  return new Set(marked.every(isStatus) ? marked.filter((one) => later.has(one)) : []);
}

export function readLabelledFields(body: readonly Line[]): Map<string, Labelled> {
  const fields = new Map<string, Labelled>();
  const all = readLabelledLines(body);
  const told = findStatusInProse(all);
  let open: { name: string; field: Labelled } | undefined;
  for (const one of all) {
    const { line } = one;
    const labels = told.has(one) || (open && isEntry(line, open.name, open.field)) ? [] : one.labels;
    const known = labels.filter(({ name }) => findField(name));
    for (const { name: label, value, start } of known) {
      const name = findField(label);
      const earlier = fields.get(name);
      open = { name, field: earlier ?? { label: line, value, lines: [], start } };
      // A field that is given twice holds both values.
      if (earlier && value !== "") earlier.value += `\n${value}`;
      fields.set(name, open.field);
    }
    if (known.length > 0 && line.text.startsWith("|")) open = undefined;
    if (known.length > 0 || !open) continue;
    const { label, value, lines } = open.field;
    const flush = line.kind === "text" && line.indent <= label.indent;
    const sibling =
      flush &&
      (BULLET.test(label.text)
        ? BULLET.test(line.text) && (value !== "" || labels.length > 0)
        : labels.length > 0 && !BULLET.test(line.text) && open.name !== "objective");
    const apart =
      flush &&
      !BULLET.test(line.text) &&
      (value !== "" || lines.length > 0) &&
      open.name !== "objective" &&
      (SINGLE_VALUE_FIELDS.has(open.name)
        ? value !== "" || line.number > (lines.at(-1)?.number ?? 0) + 1
        : line.number > (lines.at(-1) ?? label).number + 1);
    const closed =
      value !== "" &&
      SINGLE_VALUE_FIELDS.has(open.name) &&
      line.indent <= label.indent &&
      line.number > label.number + 1 + lines.length;
    if (line.kind === "heading" || line.kind === "rule" || sibling || apart || closed) open = undefined;
    else lines.push(line);
  }
  return fields;
}

/** A field as a list: its own line, then the entries below. */
export function listFieldValues(field: Labelled | undefined): string[] {
  if (!field) return [];
  const { value, lines } = field;
  const fenced = lines[0]?.kind === "fence";
  const below = fenced ? lines.filter(({ kind }) => kind === "code").map(({ text }) => text) : listEntries(lines);
  const wrapped = value !== "" && !fenced && lines[0] && !BULLET.test(lines[0].text) ? ` ${below.shift()}` : "";
  return [...(value + wrapped).split("\n"), ...below].filter((entry) => !isNothing(entry));
}
